package dev.proxychain.client.internal.wire;

import dev.proxychain.client.internal.binary.CredentialFormat;
import dev.proxychain.client.internal.binary.DirectoryFormat;
import dev.proxychain.client.internal.binary.Input;
import dev.proxychain.client.internal.binary.Output;
import java.util.List;
import java.util.function.Function;

/** The bytes of each {@link ToProxy} message. */
final class ToProxyFormat {
  private static final int REFUSAL = 0x81;
  private static final int READY = 0x82;
  private static final int PONG = 0x83;
  private static final int LEASE_OFFER = 0x84;
  private static final int GRANTS = 0x85;
  private static final int FAILED = 0x86;
  private static final int PRELOADED = 0x87;
  private static final int PRELOAD_END = 0x88;
  private static final int REVOKED = 0x89;
  private static final int REVOKED_ALL = 0x8a;
  private static final int MANY_ADDED = 0x8b;
  private static final int DIRECTORY_START = 0x8c;
  private static final int DIRECTORY_PAGE = 0x8d;
  private static final int DIRECTORY_CHANGES = 0x8e;

  private static final List<ToProxy.Reason> REASONS =
      List.of(
          ToProxy.Reason.VERSION,
          ToProxy.Reason.REVOKED,
          ToProxy.Reason.UNAVAILABLE,
          ToProxy.Reason.REJECTED);

  private ToProxyFormat() {}

  static void write(Output out, ToProxy message) {
    if (message instanceof ToProxy.Refusal refusal) {
      out.u8(REFUSAL).u8(REASONS.indexOf(refusal.reason())).text(refusal.detail());
    } else if (message instanceof ToProxy.Ready ready) {
      out.u8(READY).number(ready.cursor());
    } else if (message instanceof ToProxy.LeaseOffer offer) {
      out.u8(LEASE_OFFER).list(offer.leases(), CredentialFormat::writeLease);
    } else if (message instanceof ToProxy.Grants grants) {
      out.u8(GRANTS).list(grants.answers(), ToProxyFormat::writeGranted);
    } else if (message instanceof ToProxy.Failed failed) {
      out.u8(FAILED).list(failed.ids(), Output::i32).flags(failed.overloaded());
    } else if (message instanceof ToProxy.Preloaded batch) {
      out.u8(PRELOADED).i32(batch.id()).number(batch.total());
      out.list(batch.grants(), CredentialFormat::writeGrant);
    } else if (message instanceof ToProxy.PreloadEnd end) {
      out.u8(PRELOAD_END).i32(end.id()).flags(end.complete());
    } else if (message instanceof ToProxy.Revoked revoked) {
      out.u8(REVOKED).number(revoked.cursor());
      out.list(revoked.changes(), (to, change) -> to.text(change.accountId()).flags(change.home()));
    } else if (message instanceof ToProxy.RevokedAll all) {
      out.u8(REVOKED_ALL).number(all.cursor());
    } else if (message instanceof ToProxy.ManyAdded added) {
      out.u8(MANY_ADDED).number(added.cursor());
    } else if (message instanceof ToProxy.DirectoryStart) {
      out.u8(DIRECTORY_START);
    } else if (message instanceof ToProxy.DirectoryPage page) {
      out.u8(DIRECTORY_PAGE).list(page.entries(), DirectoryFormat::write);
    } else if (message instanceof ToProxy.DirectoryChanges changes) {
      out.u8(DIRECTORY_CHANGES).list(changes.entries(), DirectoryFormat::write);
    } else if (message instanceof ToProxy.Inquiry inquiry) {
      QuestionFormat.write(out, inquiry);
    } else {
      out.u8(PONG);
    }
  }

  static ToProxy read(Input in) {
    int type = in.u8();
    return switch (type) {
      case REFUSAL -> new ToProxy.Refusal(in.choice(REASONS), in.text());
      case READY -> new ToProxy.Ready(in.number());
      case PONG -> new ToProxy.Pong();
      case LEASE_OFFER ->
          new ToProxy.LeaseOffer(in.list(Wire.MAX_LEASES, CredentialFormat::readLease));
      case GRANTS -> new ToProxy.Grants(in.list(Wire.MAX_BATCH, ToProxyFormat::readGranted));
      case FAILED -> new ToProxy.Failed(in.list(Wire.MAX_BATCH, Input::i32), in.flag());
      case PRELOADED ->
          new ToProxy.Preloaded(
              in.i32(), in.number(), in.list(Wire.MAX_BATCH, CredentialFormat::readGrant));
      case PRELOAD_END -> new ToProxy.PreloadEnd(in.i32(), in.flag());
      case REVOKED ->
          new ToProxy.Revoked(in.number(), in.list(Wire.MAX_BATCH, ToProxyFormat::readChange));
      case REVOKED_ALL -> new ToProxy.RevokedAll(in.number());
      case MANY_ADDED -> new ToProxy.ManyAdded(in.number());
      case DIRECTORY_START -> new ToProxy.DirectoryStart();
      case DIRECTORY_PAGE ->
          new ToProxy.DirectoryPage(in.list(Wire.MAX_BATCH, DirectoryFormat::read));
      case DIRECTORY_CHANGES ->
          new ToProxy.DirectoryChanges(in.list(Wire.MAX_BATCH, DirectoryFormat::read));
      default -> QuestionFormat.read(type, in);
    };
  }

  private static void writeGranted(Output out, ToProxy.Granted granted) {
    CredentialFormat.writeGrant(out.i32(granted.id()), granted.grant());
  }

  private static ToProxy.Granted readGranted(Input in) {
    return new ToProxy.Granted(in.i32(), CredentialFormat.readGrant(in));
  }

  private static ToProxy.Change readChange(Input in) {
    return new ToProxy.Change(in.name(), in.flag());
  }

  /**
   * Splits a batch of grants or entries, which aliases and domains can make longer than a frame.
   */
  static List<ToProxy> halves(ToProxy message) {
    if (message instanceof ToProxy.Grants grants) {
      return halves(grants.answers(), ToProxy.Grants::new);
    }
    if (message instanceof ToProxy.Preloaded batch) {
      return halves(batch.grants(), half -> new ToProxy.Preloaded(batch.id(), batch.total(), half));
    }
    if (message instanceof ToProxy.DirectoryPage page) {
      return halves(page.entries(), ToProxy.DirectoryPage::new);
    }
    if (message instanceof ToProxy.DirectoryChanges changes) {
      return halves(changes.entries(), ToProxy.DirectoryChanges::new);
    }
    return List.of();
  }

  private static <T> List<ToProxy> halves(List<T> items, Function<List<T>, ToProxy> message) {
    int middle = items.size() / 2;
    return middle == 0
        ? List.of()
        : List.of(
            message.apply(items.subList(0, middle)),
            message.apply(items.subList(middle, items.size())));
  }
}
