package dev.proxychain.client.internal.wire;

import dev.proxychain.internal.chain.ChainUse;
import dev.proxychain.internal.credential.Demand;
import dev.proxychain.internal.credential.Query;
import dev.proxychain.internal.digest.Lease;
import java.util.Collection;
import java.util.List;

/** What a proxy sends to a credential server. */
public sealed interface ToServer {

  /**
   * The first message.
   *
   * @param version if it is unknown, the rest was not read and the server refuses
   * @param cursor of the last revocation heard, or {@link Wire#NO_CURSOR}
   * @param hasDirectory whether the proxy's directory is whole and current up to the cursor
   */
  record Greeting(int version, long cursor, boolean hasDirectory) implements ToServer {
    public Greeting(int version, long cursor) {
      this(version, cursor, false);
    }
  }

  /** Answers the {@link ToProxy.Inquiry} with this id. */
  record Report(int id, Answer answer) implements ToServer {}

  /** Asks for a {@link ToProxy.Pong}. */
  record Ping() implements ToServer {}

  /** Queries, each of which gets a grant or a failure, in any order. */
  record Queries(List<Ask> asks) implements ToServer {
    public Queries {
      asks = Wire.atMost(Wire.MAX_BATCH, asks);
    }
  }

  /** Asks for every enabled home user, and ends any earlier preload on this connection. */
  record Preload(int id, Demand demand, List<Integer> leaseIds) implements ToServer {
    public Preload {
      leaseIds = Wire.atMost(Wire.MAX_LEASES, leaseIds);
    }

    /** Returns the query for one home user, with those of the proxy's own leases that it named. */
    public Query toQuery(String accountId, Collection<Lease> own) {
      return Query.fresh(accountId, demand, named(leaseIds, own));
    }
  }

  /** Says that this many more accounts of a preload have been stored. */
  record PreloadAck(int id, int accounts) implements ToServer {}

  /** One query. It names leases by id alone, so that a proxy cannot choose a prefix. */
  record Ask(
      int id,
      String accountId,
      Demand demand,
      List<Integer> leaseIds,
      Query.Held held,
      ChainUse use) {
    public Ask {
      leaseIds = Wire.atMost(Wire.MAX_LEASES, leaseIds);
    }

    public static Ask of(int id, Query query) {
      List<Integer> leaseIds = query.leases().stream().map(Lease::id).toList();
      return new Ask(id, query.accountId(), query.demand(), leaseIds, query.held(), query.use());
    }

    /** Returns the query, with those of the proxy's own leases that it named. */
    public Query toQuery(Collection<Lease> own) {
      return new Query(accountId, demand, named(leaseIds, own), held, use);
    }
  }

  private static List<Lease> named(List<Integer> ids, Collection<Lease> own) {
    return own.stream().filter(lease -> ids.contains(lease.id())).toList();
  }
}
