package dev.proxychain.server.internal.migration;

import java.io.IOException;

/** Where an import reads from. It can be read more than once. */
public abstract sealed class Subscribers permits SubscriberFile, SubscriberTable {
  /** Receives the rows in order. */
  interface Visitor {
    /** Comes before the first row. */
    void layout(Layout layout);

    void row(Row row);

    void unreadable(long number, String cause);
  }

  abstract void read(Visitor visitor) throws IOException;

  /** Returns whether one reading sees it as it was at one moment, even while it is written. */
  abstract boolean readsAsSnapshot();

  /** Returns how an operator finds a row. The name is empty unless it is safe to show. */
  abstract String place(long number, String username);

  /** Returns what to call this in messages and the audit log, with no secret. */
  abstract String origin();
}
