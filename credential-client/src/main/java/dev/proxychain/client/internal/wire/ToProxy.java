package dev.proxychain.client.internal.wire;

import dev.proxychain.internal.credential.Grant;
import dev.proxychain.internal.digest.Lease;
import dev.proxychain.internal.directory.DirectoryEntry;
import java.util.List;

/** What a credential server sends to a proxy. */
public sealed interface ToProxy {

  /**
   * The last message before the server closes the connection.
   *
   * @param detail the cause and the fix, for the proxy's log
   */
  record Refusal(Reason reason, String detail) implements ToProxy {}

  /** Why a server ends a connection. */
  enum Reason {
    /** It does not speak the greeting's version. */
    VERSION,
    /** The proxy is revoked, and must drop all that it holds, its backup credentials too. */
    REVOKED,
    /** It cannot serve now: it is stopping, is full, or has lost its database. */
    UNAVAILABLE,
    /** The proxy broke the protocol, or is unknown. */
    REJECTED
  }

  /** Ends the catch-up: every change up to the cursor has been announced, and queries may begin. */
  record Ready(long cursor) implements ToProxy {}

  /** Answers a {@link ToServer.Ping}. */
  record Pong() implements ToProxy {}

  /** The proxy's unexpired leases, but for those of backup files. It replaces the last offer. */
  record LeaseOffer(List<Lease> leases) implements ToProxy {
    public LeaseOffer {
      leases = Wire.atMost(Wire.MAX_LEASES, leases);
    }
  }

  /** Answers to queries. */
  record Grants(List<Granted> answers) implements ToProxy {
    public Grants {
      answers = Wire.atMost(Wire.MAX_BATCH, answers);
    }
  }

  /** The answer to the query with this id. */
  record Granted(int id, Grant grant) {}

  /**
   * Queries that get no grant.
   *
   * @param overloaded true if they were shed, false if the database failed
   */
  record Failed(List<Integer> ids, boolean overloaded) implements ToProxy {
    public Failed {
      ids = Wire.atMost(Wire.MAX_BATCH, ids);
    }
  }

  /**
   * The next home users of a preload.
   *
   * @param total how many there were when it began
   */
  record Preloaded(int id, long total, List<Grant> grants) implements ToProxy {
    public Preloaded {
      grants = Wire.atMost(Wire.MAX_BATCH, grants);
    }
  }

  /**
   * The last message of a preload.
   *
   * @param complete false if it failed, in which case the proxy tries again later
   */
  record PreloadEnd(int id, boolean complete) implements ToProxy {}

  /** Accounts that changed. With these, every change up to the cursor has been announced. */
  record Revoked(long cursor, List<Change> changes) implements ToProxy {
    public Revoked {
      changes = Wire.atMost(Wire.MAX_BATCH, changes);
    }
  }

  /**
   * An account that was added, changed or removed.
   *
   * @param home whether it is now an enabled home user of this proxy, which then loads it again
   */
  record Change(String accountId, boolean home) {}

  /** Up to the cursor, accounts were added that are too many to name. None was changed. */
  record ManyAdded(long cursor) implements ToProxy {}

  /** Any account may have changed up to the cursor, which may be lower than the proxy's. */
  record RevokedAll(long cursor) implements ToProxy {}

  /** The whole directory follows, in {@link DirectoryPage}s. Any earlier copy is out of date. */
  record DirectoryStart() implements ToProxy {}

  /** More of the whole directory. An empty page is the last, and puts the new copy in force. */
  record DirectoryPage(List<DirectoryEntry> entries) implements ToProxy {
    public DirectoryPage {
      entries = Wire.atMost(Wire.MAX_BATCH, entries);
    }
  }

  /** Entries that have changed. They come before any cursor that covers their change. */
  record DirectoryChanges(List<DirectoryEntry> entries) implements ToProxy {
    public DirectoryChanges {
      entries = Wire.atMost(Wire.MAX_BATCH, entries);
    }
  }

  /** Asks for a {@link ToServer.Report}. */
  record Inquiry(int id, Question question) implements ToProxy {}
}
