package dev.proxychain.client.internal.binary;

import dev.proxychain.internal.directory.CallLimits;
import dev.proxychain.internal.directory.DirectoryEntry;
import dev.proxychain.internal.directory.NumberRange;
import dev.proxychain.internal.directory.RealmSettings;
import java.util.List;

/** A directory's entries as bytes. */
public final class DirectoryFormat {
  private static final int REALM = 1;
  private static final int NUMBERS = 2;
  private static final int TRUNK = 3;
  private static final int NO_REALM = 4;
  private static final int NO_NUMBERS = 5;
  private static final int NO_TRUNK = 6;
  private static final int REALM_WITH_LIMITS = 7;

  private DirectoryFormat() {}

  public static void write(Output out, DirectoryEntry entry) {
    if (entry instanceof DirectoryEntry.Realm realm) {
      RealmSettings settings = realm.settings();
      boolean hasLimits = !settings.limits().equals(CallLimits.NONE);
      out.u8(hasLimits ? REALM_WITH_LIMITS : REALM)
          .text(settings.name())
          .list(settings.domains(), Output::text);
      out.text(settings.country()).list(settings.callers(), Output::text);
      if (hasLimits) {
        CredentialFormat.writeLimits(out, settings.limits());
      }
    } else if (entry instanceof DirectoryEntry.Numbers numbers) {
      NumberRange range = numbers.range();
      out.u8(NUMBERS)
          .number(range.first())
          .number(range.last() - range.first())
          .text(numbers.accountId());
    } else if (entry instanceof DirectoryEntry.Trunk trunk) {
      out.u8(TRUNK)
          .text(trunk.accountId())
          .i64(trunk.revision())
          .list(trunk.profile().aliases(), Output::text);
      CredentialFormat.writeTrunkProfile(out, trunk.profile());
    } else if (entry instanceof DirectoryEntry.NoRealm gone) {
      out.u8(NO_REALM).text(gone.name());
    } else if (entry instanceof DirectoryEntry.NoNumbers gone) {
      out.u8(NO_NUMBERS).number(gone.first());
    } else {
      out.u8(NO_TRUNK).text(((DirectoryEntry.NoTrunk) entry).accountId());
    }
  }

  public static DirectoryEntry read(Input in) {
    return switch (in.u8()) {
      case REALM -> new DirectoryEntry.Realm(readRealm(in));
      case REALM_WITH_LIMITS ->
          new DirectoryEntry.Realm(readRealm(in).withLimits(CredentialFormat.readLimits(in)));
      case NUMBERS -> new DirectoryEntry.Numbers(readRange(in), in.name());
      case TRUNK ->
          new DirectoryEntry.Trunk(
              in.name(),
              in.i64(),
              CredentialFormat.readTrunkProfile(
                  in, in.list(CredentialFormat.MAX_ALIASES, Input::text)));
      case NO_REALM -> new DirectoryEntry.NoRealm(in.name());
      case NO_NUMBERS -> new DirectoryEntry.NoNumbers(in.number());
      case NO_TRUNK -> new DirectoryEntry.NoTrunk(in.name());
      default -> throw new IllegalArgumentException("an entry's type is unknown");
    };
  }

  private static RealmSettings readRealm(Input in) {
    return new RealmSettings(in.name(), readNames(in), in.name(), readNames(in));
  }

  private static List<String> readNames(Input in) {
    return in.list(RealmSettings.MAX_LISTED, Input::name);
  }

  private static NumberRange readRange(Input in) {
    long first = in.number();
    return new NumberRange(first, first + in.number());
  }
}
