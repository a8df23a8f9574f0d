package dev.proxychain.server.internal.journal;

import java.io.IOException;

/** Takes entries in their order. */
public interface EntrySink {
  /** Gives a sink the schema and every row of a database. */
  interface Source {
    void writeTo(EntrySink sink) throws IOException;
  }

  void accept(Entry entry) throws IOException;
}
