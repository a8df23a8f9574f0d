package dev.proxychain.server.internal.database;

import dev.proxychain.runtime.Failure;
import dev.proxychain.runtime.file.FileErrors;
import dev.proxychain.server.internal.journal.Entry;
import dev.proxychain.server.internal.journal.Header;
import dev.proxychain.server.internal.journal.Journal;
import dev.proxychain.server.internal.journal.Spool;
import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.h2.engine.SessionLocal;
import org.h2.mvstore.tx.Transaction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An open H2 database that commits each transaction to its journal first. Thread-safe.
 *
 * <p>A transaction still holds its row locks when it is appended, so the journal has each row's
 * changes in their order. While any is open the journal says {@code WRITING}, and after a crash in
 * that state H2's file is rebuilt: H2 can store one transaction in the middle of another's write.
 */
final class JournaledH2 implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(JournaledH2.class);
  private static final Map<org.h2.engine.Database, JournaledH2> admitted =
      new ConcurrentHashMap<>();

  private static final long MIN_GROWTH_BYTES = 4 << 20;

  // H2 closes its file when a write fails, so a change is refused while H2 can still undo it.
  private static final long RESERVE_BYTES = 1 << 20;
  private static final int RESERVE_PER_BYTE = 4;
  private static final int CHECK_SPACE_BYTES = 64 << 10;

  private record Open(Transaction transaction, Spool spool) {}

  private final H2Folder folder;
  private final H2File file;
  private final H2Instance h2;
  private final FileStore disk;
  private final Map<SessionLocal, Open> open = new ConcurrentHashMap<>();
  private Journal journal;
  private long rewriteAt;
  private boolean stopped;

  /** Takes over a database and a journal that are known to match. */
  JournaledH2(H2Folder folder, H2File file, H2Instance h2, Journal journal) throws IOException {
    this.folder = folder;
    this.file = file;
    this.h2 = h2;
    this.journal = journal;
    disk = Files.getFileStore(folder.path());
    rewriteAt = rewriteAfter(journal.header().baseLength());
    admitted.put(h2.engine(), this);
  }

  static JournaledH2 of(Connection connection) throws SQLException {
    JournaledH2 database = admitted.get(H2Instance.sessionOf(connection).getDatabase());
    if (database == null) {
      throw new SQLException("H2 has not been checked yet", DatabaseFailure.NOT_ADMITTED);
    }
    return database;
  }

  private static long rewriteAfter(long length) {
    return length + Math.max(length, MIN_GROWTH_BYTES);
  }

  boolean isOpen() {
    return h2.isOpen();
  }

  private void requireRunning() throws SQLException {
    if (stopped || !h2.isOpen()) {
      throw new SQLException("H2 has closed the database", DatabaseFailure.NOT_ADMITTED);
    }
  }

  synchronized void begin(Connection connection) throws IOException, SQLException {
    requireRunning();
    forgetAbandoned();
    requireSpace(0);
    SessionLocal session = H2Instance.sessionOf(connection);
    forget(session);
    open.put(session, new Open(session.getTransaction(), new Spool(folder.temporary())));
    journal.setWriting(true);
  }

  /** Notes a row. It takes no lock, so another transaction's commit does not hold it up. */
  void record(Connection connection, Entry row) throws IOException, SQLException {
    Spool spool = openOn(H2Instance.sessionOf(connection)).spool();
    long before = spool.length();
    spool.accept(row);
    if (spool.length() / CHECK_SPACE_BYTES != before / CHECK_SPACE_BYTES) {
      requireSpace(spool.length());
    }
  }

  private Open openOn(SessionLocal session) throws SQLException {
    Open transaction = open.get(session);
    if (transaction == null) {
      throw new SQLException("Only this release's commands can change the database");
    }
    return transaction;
  }

  private void requireSpace(long spooled) throws IOException {
    // Some file systems report no size at all.
    if (disk.getUsableSpace() < RESERVE_BYTES + RESERVE_PER_BYTE * spooled
        && disk.getTotalSpace() > 0) {
      throw new IOException(DatabaseFailure.NO_SPACE);
    }
  }

  synchronized void commit(Connection connection) throws IOException, SQLException {
    requireRunning();
    SessionLocal session = H2Instance.sessionOf(connection);
    Open transaction = openOn(session);
    if (!transaction.transaction().equals(session.getTransaction())) {
      h2.abort();
      throw new SQLException("A statement has committed without the journal");
    }
    Header before = journal.header();
    if (transaction.spool().length() > 0) {
      try {
        journal.append(transaction.spool());
      } catch (IOException e) {
        revert(before);
        throw e;
      }
    }
    try {
      connection.commit();
    } catch (SQLException e) {
      h2.abort();
      revert(before);
      throw e;
    }
    end(session);
  }

  private void revert(Header before) throws IOException {
    try {
      journal.revert(before);
    } catch (IOException e) {
      h2.abort();
      throw e;
    }
  }

  /** Follows a commit or a rollback. That stands whatever happens here, so this does not throw. */
  synchronized void end(SessionLocal session) {
    try {
      forget(session);
      if (h2.isOpen() && journal.header().length() > rewriteAt) {
        shorten();
      }
      settle();
    } catch (IOException | Failure e) {
      log.warn("H2's file will be rebuilt from the journal: {}", FileErrors.describe(e));
      h2.abort();
    }
  }

  private void forget(SessionLocal session) throws IOException {
    Open transaction = open.remove(session);
    if (transaction != null) {
      transaction.spool().close();
    }
  }

  /** Forgets the transactions of commands that were killed, once H2 has undone them. */
  private void forgetAbandoned() throws IOException {
    for (Map.Entry<SessionLocal, Open> one : open.entrySet()) {
      if (one.getKey().isClosed()
          && one.getValue().transaction().getStatus() == Transaction.STATUS_CLOSED) {
        forget(one.getKey());
      }
    }
  }

  private void settle() throws IOException {
    forgetAbandoned();
    if (open.isEmpty() && h2.isOpen() && journal.header().state() == Header.State.WRITING) {
      h2.sync(journal.header().position());
      journal.setWriting(false);
    }
  }

  /** Rewrites the journal without the rows that have been deleted since. */
  private void shorten() throws IOException {
    Path draft;
    try {
      requireSpace(journal.header().length() / RESERVE_PER_BYTE);
      draft = Journal.draft(folder.temporary(), journal.header().position(), h2::dump);
    } catch (IOException e) {
      log.warn("Could not shorten the journal: {}", FileErrors.describe(e));
      rewriteAt = journal.header().length() + MIN_GROWTH_BYTES;
      return;
    }
    try (Journal shorter = Journal.open(draft)) {
      if (shorter.header().digest() != journal.header().digest()) {
        throw new Failure("its rows are not those that were committed");
      }
    }
    replaceJournal(draft);
  }

  private void replaceJournal(Path draft) throws IOException {
    journal.close();
    folder.install(draft, folder.journal());
    journal = Journal.open(folder.journal());
    rewriteAt = rewriteAfter(journal.header().length());
  }

  /** Runs migrations. They count only once the journal has been written anew from their result. */
  synchronized void changeSchema(Runnable migrations) throws IOException {
    forgetAbandoned();
    if (!open.isEmpty()) {
      throw new Failure("The schema cannot be upgraded while a change is under way. Try again.");
    }
    journal.setWriting(true);
    try {
      JournalHooks.removeTriggers(h2);
      migrations.run();
      JournalHooks.install(h2);
      replaceJournal(Journal.draft(folder.temporary(), journal.header().position() + 1, h2::dump));
      settle();
    } catch (IOException | RuntimeException e) {
      h2.abort();
      throw e;
    }
  }

  /** Closes H2's file, which could not be read, so that it is rebuilt. */
  synchronized void distrust() throws IOException {
    if (h2.isOpen()) {
      h2.abort();
      journal.setDamaged();
    }
  }

  /** Refuses further changes. One that is under way is cut off, as by a crash. */
  synchronized void stopWriting() {
    admitted.remove(h2.engine());
    stopped = true;
    try {
      settle();
    } catch (IOException | Failure e) {
      log.debug("H2's file will be rebuilt from the journal", e);
    }
    if (journal.header().state() == Header.State.WRITING) {
      h2.abort();
    }
  }

  @Override
  public synchronized void close() throws IOException {
    try (Journal last = journal;
        h2) {
      stopWriting();
      for (SessionLocal session : open.keySet()) {
        forget(session);
      }
      if (h2.shutDown() && last.header().state() == Header.State.IDLE) {
        last.setClosed(file.checksum());
      }
    }
  }
}
