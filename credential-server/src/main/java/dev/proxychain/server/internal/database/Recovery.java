package dev.proxychain.server.internal.database;

import dev.proxychain.runtime.Failure;
import dev.proxychain.runtime.file.FileErrors;
import dev.proxychain.server.internal.database.H2File.Contents;
import dev.proxychain.server.internal.database.H2File.Kind;
import dev.proxychain.server.internal.journal.DamagedJournalException;
import dev.proxychain.server.internal.journal.EntrySink;
import dev.proxychain.server.internal.journal.Header;
import dev.proxychain.server.internal.journal.Journal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Opens the embedded database only if it has every acknowledged change. Whichever of H2's file and
 * the journal is damaged is written anew from the other, and a crash meanwhile loses nothing.
 */
final class Recovery {
  private static final Logger log = LoggerFactory.getLogger(Recovery.class);

  private final H2Folder folder;
  private final H2File file;

  Recovery(H2Folder folder, DatabaseAddress login) {
    this.folder = folder;
    this.file = new H2File(folder.path(), login);
  }

  JournaledH2 open() throws IOException {
    folder.clearTemporary();
    try {
      return openChecked();
    } catch (DamagedJournalException e) {
      throw refusal(FileErrors.describe(e));
    } finally {
      folder.clearTemporary();
    }
  }

  private JournaledH2 openChecked() throws IOException {
    Contents contents = file.inspect();
    boolean hasJournal = !Files.notExists(folder.journal());
    if (contents.kind() == Kind.PLAIN) {
      adopt(this::dumpCopy);
    } else if (contents.kind() == Kind.EMPTY && !hasJournal) {
      adopt(nothing -> {});
    } else if (!hasJournal) {
      throw refusal(
          contents.kind() == Kind.JOURNALED
              ? "the journal is missing"
              : "H2's file is damaged, and there is no journal");
    } else {
      Optional<String> problem = repair(contents);
      if (problem.isPresent()) {
        log.warn(
            "{}. It was written anew, and no acknowledged change is lost. Replaced files are in {}",
            problem.get(),
            folder.kept());
      }
    }
    Journal journal = Journal.open(folder.journal());
    try {
      journal.setOpened();
      return new JournaledH2(folder, file, file.open(), journal);
    } catch (IOException | RuntimeException e) {
      journal.close();
      throw e;
    }
  }

  private Failure refusal(String problem) {
    return new Failure(
        ("The database in %s may lack acknowledged changes: %s. Restore a backup, or run"
                + " 'database accept' to go on with what H2's file has.")
            .formatted(folder.path(), problem));
  }

  /** Returns what was wrong, if anything was. */
  private Optional<String> repair(Contents contents) throws IOException {
    long position;
    try (Journal journal = Journal.open(folder.journal())) {
      position = journal.header().position();
      if (contents.position() > position) {
        throw refusal("the journal is older than H2's file");
      }
      Optional<String> problem = problemOfFile(contents, journal);
      if (problem.isPresent()) {
        if (!journal.isWhole()) {
          throw refusal(problem.get() + ", and the journal is damaged");
        }
        rebuild(journal);
        return problem;
      }
      if (journal.isWhole()) {
        return Optional.empty();
      }
    }
    try (H2Instance h2 = file.openToRead()) {
      Path draft = Journal.draft(folder.temporary(), position, h2::dump);
      folder.keep(folder.journal());
      folder.install(draft, folder.journal());
    }
    return Optional.of("The journal was damaged");
  }

  private void rebuild(Journal journal) throws IOException {
    boolean unfinished = journal.header().state() == Header.State.WRITING;
    if (unfinished && Files.exists(file.path())) {
      // Deleted before the rebuild, since the disk may be full.
      Files.deleteIfExists(folder.unfinished());
    }
    H2File draft = build(journal);
    if (unfinished && Files.exists(file.path())) {
      Files.move(file.path(), folder.unfinished());
    }
    folder.keep(file.path());
    // Until the draft is in place, so that a crash leads here again.
    journal.setWriting(true);
    folder.install(draft.path(), file.path());
    journal.setClosed(file.checksum());
  }

  private Optional<String> problemOfFile(Contents contents, Journal journal) throws IOException {
    Header header = journal.header();
    if (header.state() == Header.State.WRITING) {
      return Optional.of("H2's file was left in the middle of a change");
    }
    if (contents.kind() != Kind.JOURNALED) {
      return Optional.of("H2's file was " + (contents.kind() == Kind.EMPTY ? "gone" : "damaged"));
    }
    if (contents.position() < header.position()) {
      return Optional.of(
          "H2's file was behind, at change %d of %d"
              .formatted(contents.position(), header.position()));
    }
    boolean same =
        switch (header.state()) {
          case CLOSED -> file.checksum() == header.fileChecksum();
          case IDLE -> hasRowsOf(journal);
          case WRITING, DAMAGED -> false;
        };
    return same ? Optional.empty() : Optional.of("H2's file was damaged");
  }

  private boolean hasRowsOf(Journal journal) throws IOException {
    try (H2Instance h2 = file.openToRead()) {
      return journal.matches(h2::dump);
    } catch (DatabaseFailure e) {
      if (e.isWrongLogin()) {
        throw e;
      }
      log.debug("H2 could not read its file", e);
      return false;
    }
  }

  /** Accepts H2's file as complete, because the operator has said so. */
  void accept() throws IOException {
    if (file.inspect().kind() == Kind.EMPTY) {
      throw new Failure(file.path() + " is empty or gone, so there is nothing to accept.");
    }
    try {
      adopt(this::dumpCopy);
    } finally {
      folder.clearTemporary();
    }
  }

  /** Starts a new journal, and builds H2's file from it. */
  private void adopt(EntrySink.Source source) throws IOException {
    Path draft = Journal.draft(folder.temporary(), 1, source);
    H2File rebuilt;
    try (Journal journal = Journal.open(draft)) {
      rebuilt = build(journal);
    }
    boolean replaces = Files.exists(folder.journal());
    folder.keep(folder.journal());
    folder.install(draft, folder.journal());
    folder.keep(file.path());
    folder.install(rebuilt.path(), file.path());
    try (Journal journal = Journal.open(folder.journal())) {
      journal.setClosed(file.checksum());
    }
    if (replaces) {
      log.warn(
          "The database now has only what its restored file had. The earlier journal is in {}",
          folder.kept());
    }
  }

  // H2 changes a file that it opens, and this one is kept.
  private void dumpCopy(EntrySink sink) throws IOException {
    H2File copy = file.draftIn(folder.temporary());
    Files.copy(file.path(), copy.path());
    try (H2Instance h2 = copy.open()) {
      if (h2.tables().isEmpty()) {
        throw new Failure(file.path() + " has no tables. Restore a backup.");
      }
      h2.dump(sink);
    } catch (DatabaseFailure e) {
      throw e.isDamagedFile()
          ? new Failure(file.path() + " is damaged, and H2 cannot read it. Restore a backup.", e)
          : e;
    }
    Files.delete(copy.path());
  }

  private H2File build(Journal journal) throws IOException {
    H2File draft = file.draftIn(folder.temporary());
    try (H2Instance h2 = draft.open()) {
      Replay.run(journal, h2);
      JournalHooks.install(h2);
      h2.sync(journal.header().position());
      h2.requireShutDown();
    }
    return draft;
  }
}
