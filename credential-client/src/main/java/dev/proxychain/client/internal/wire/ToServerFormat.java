package dev.proxychain.client.internal.wire;

import dev.proxychain.client.internal.binary.CredentialFormat;
import dev.proxychain.client.internal.binary.Input;
import dev.proxychain.client.internal.binary.Output;
import dev.proxychain.internal.chain.ChainTerms;
import dev.proxychain.internal.chain.ChainUse;
import dev.proxychain.internal.chain1.Version1Hash;
import dev.proxychain.internal.credential.Demand;
import dev.proxychain.internal.credential.Query;
import dev.proxychain.internal.digest.DigestHash;
import java.util.List;
import java.util.Set;

/** The bytes of each {@link ToServer} message. */
final class ToServerFormat {
  private static final int GREETING = 0x01;
  private static final int PING = 0x02;
  private static final int QUERIES = 0x03;
  private static final int PRELOAD = 0x04;
  private static final int PRELOAD_ACK = 0x05;

  // "PCCP" in ASCII.
  private static final int MAGIC = 0x50434350;

  private static final List<DigestHash> DIGEST_HASHES =
      List.of(DigestHash.MD5, DigestHash.SHA_256, DigestHash.SHA_512_256);

  private ToServerFormat() {}

  static void write(Output out, ToServer message) {
    if (message instanceof ToServer.Greeting greeting) {
      out.u8(GREETING).i32(MAGIC).number(greeting.version()).i64(greeting.cursor());
      if (greeting.version() != Wire.FIRST_VERSION) {
        out.flags(greeting.hasDirectory());
      }
    } else if (message instanceof ToServer.Report report) {
      AnswerFormat.write(out, report);
    } else if (message instanceof ToServer.Queries queries) {
      out.u8(QUERIES).list(queries.asks(), ToServerFormat::writeAsk);
    } else if (message instanceof ToServer.Preload preload) {
      writeDemand(out.u8(PRELOAD).i32(preload.id()), preload.demand());
      out.list(preload.leaseIds(), Output::i32);
    } else if (message instanceof ToServer.PreloadAck ack) {
      out.u8(PRELOAD_ACK).i32(ack.id()).number(ack.accounts());
    } else {
      out.u8(PING);
    }
  }

  static ToServer read(Input in) {
    int type = in.u8();
    return switch (type) {
      case GREETING -> readGreeting(in);
      case PING -> new ToServer.Ping();
      case QUERIES -> new ToServer.Queries(in.list(Wire.MAX_BATCH, ToServerFormat::readAsk));
      case PRELOAD -> new ToServer.Preload(in.i32(), readDemand(in), readLeaseIds(in));
      case PRELOAD_ACK -> new ToServer.PreloadAck(in.i32(), in.numberUpTo(Wire.PRELOAD_WINDOW));
      default -> AnswerFormat.read(type, in);
    };
  }

  private static ToServer readGreeting(Input in) {
    Input.require(in.i32() == MAGIC, "it is not a credential client's greeting");
    int version = in.numberUpTo(Integer.MAX_VALUE);
    if (version != Wire.VERSION && version != Wire.FIRST_VERSION) {
      in.skipRest();
      return new ToServer.Greeting(version, Wire.NO_CURSOR);
    }
    long cursor = in.i64();
    Input.require(cursor >= Wire.NO_CURSOR, "its cursor is negative");
    return new ToServer.Greeting(version, cursor, version != Wire.FIRST_VERSION && in.flag());
  }

  private static void writeAsk(Output out, ToServer.Ask ask) {
    writeDemand(out.i32(ask.id()).text(ask.accountId()), ask.demand());
    out.list(ask.leaseIds(), Output::i32);
    Query.Held held = ask.held();
    out.i64(held.revision()).flags(held.chain(), held.version1(), held.states());
    out.number(ask.use().length()).number(ask.use().spent()).number(ask.use().seconds());
  }

  private static ToServer.Ask readAsk(Input in) {
    return new ToServer.Ask(
        in.i32(), in.name(), readDemand(in), readLeaseIds(in), readHeld(in), readUse(in));
  }

  private static List<Integer> readLeaseIds(Input in) {
    return in.list(Wire.MAX_LEASES, Input::i32);
  }

  private static Query.Held readHeld(Input in) {
    long revision = in.i64();
    boolean[] has = in.flags(3);
    return new Query.Held(revision, has[0], has[1], has[2]);
  }

  private static ChainUse readUse(Input in) {
    return new ChainUse(
        in.numberUpTo(ChainTerms.MAX_LENGTH),
        in.numberUpTo(ChainTerms.MAX_LENGTH),
        in.numberUpTo(Integer.MAX_VALUE));
  }

  private static void writeDemand(Output out, Demand demand) {
    Version1Hash version1 = demand.version1();
    out.flags(demand.chain(), version1 != null);
    if (version1 != null) {
      out.u8(CredentialFormat.VERSION_1_HASHES.indexOf(version1));
    }
    out.list(
        DIGEST_HASHES.stream().filter(demand.digest()::contains).toList(),
        (to, hash) -> to.u8(DIGEST_HASHES.indexOf(hash)));
  }

  private static Demand readDemand(Input in) {
    boolean[] wants = in.flags(2);
    return new Demand(
        wants[0],
        wants[1] ? in.choice(CredentialFormat.VERSION_1_HASHES) : null,
        Set.copyOf(in.list(DIGEST_HASHES.size(), from -> from.choice(DIGEST_HASHES))));
  }
}
