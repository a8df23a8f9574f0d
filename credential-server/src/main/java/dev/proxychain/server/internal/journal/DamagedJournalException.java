package dev.proxychain.server.internal.journal;

import java.io.IOException;

/** The journal's bytes are not those that were written. */
public final class DamagedJournalException extends IOException {
  DamagedJournalException(String what) {
    super("the journal " + what);
  }
}
