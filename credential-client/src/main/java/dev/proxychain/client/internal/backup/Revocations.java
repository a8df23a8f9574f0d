package dev.proxychain.client.internal.backup;

import dev.proxychain.client.internal.binary.Checksummed;
import dev.proxychain.client.internal.binary.Input;
import dev.proxychain.client.internal.binary.Output;
import dev.proxychain.client.internal.bundle.ProxySecret;
import dev.proxychain.client.internal.file.PrivateFile;
import dev.proxychain.client.internal.file.UnusableFileException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The revocations that a proxy has heard since its backup file was made, and their file.
 * Thread-safe.
 */
final class Revocations {
  /** The most accounts that are remembered. After more, the backup file is void. */
  static final int MAX_NAMES = 250_000;

  private static final String KIND = "list of revocations";
  // "PCREVOKE" in ASCII.
  private static final long MAGIC = 0x50435245564f4b45L;
  private static final int VERSION = 1;

  private final Path path;
  private final long keyId;
  private final Map<String, Long> cursorByName = new HashMap<>();
  // Revocations up to the floor are forgotten, so a file from before it could resurrect them.
  private long floor;
  private long cursor;
  // Cursors cannot tell files apart after the log has been replaced; their times can.
  private long voidUntilMillis;
  private boolean unsaved;

  /** Reads the file, if there is one and it is this proxy's. */
  Revocations(Path path, ProxySecret secret) throws IOException {
    this.path = path;
    this.keyId = BackupHeader.keyIdOf(secret);
    if (Files.notExists(path)) {
      return;
    }
    try (InputStream file = Channels.newInputStream(UnusableFileException.open(KIND, path))) {
      parse(new Input(Checksummed.open(file.readAllBytes())));
    } catch (IllegalArgumentException e) {
      throw new UnusableFileException(
          KIND, path, "is damaged; make a new backup file, and then delete this list");
    }
  }

  private void parse(Input in) throws UnusableFileException {
    Input.require(in.i64() == MAGIC, "not a list of revocations");
    UnusableFileException.requireVersion(KIND, path, in.u8(), VERSION);
    if (in.i64() != keyId) {
      return;
    }
    floor = in.number();
    cursor = in.number();
    voidUntilMillis = in.number();
    while (in.hasMore()) {
      cursorByName.put(in.name(), in.number());
    }
  }

  /** Returns how far the revocations have been heard. */
  synchronized long cursor() {
    return cursor;
  }

  /** Returns whether every revocation that was heard since such a file was made is still known. */
  synchronized boolean covers(BackupTerms terms) {
    return terms.cursor() >= floor && terms.created().toEpochMilli() > voidUntilMillis;
  }

  synchronized boolean allows(BackupTerms terms, String accountId) {
    return covers(terms) && cursorByName.getOrDefault(accountId, 0L) <= terms.cursor();
  }

  /** Forgets what a file that is now in use already reflects. */
  synchronized void adopt(BackupTerms terms) {
    floor = Math.max(floor, terms.cursor());
    cursorByName.values().removeIf(heard -> heard <= floor);
    unsaved = true;
  }

  /** Skips what is forgotten anyway. Only a proxy that has nothing cached may do so. */
  synchronized void skipToFloor() {
    cursor = Math.max(cursor, floor);
  }

  synchronized void add(long upTo, List<String> accountIds) {
    unsaved |= upTo != cursor || !accountIds.isEmpty();
    cursor = upTo;
    if (upTo > floor) {
      accountIds.forEach(accountId -> cursorByName.put(accountId, upTo));
    }
    if (cursorByName.size() > MAX_NAMES) {
      voidFiles(upTo, voidUntilMillis);
    }
  }

  /** Makes void every file from before the cursor, or made up to that time. */
  synchronized void voidFiles(long upTo, long untilMillis) {
    cursor = upTo;
    floor = upTo;
    voidUntilMillis = Math.max(voidUntilMillis, untilMillis);
    cursorByName.clear();
    unsaved = true;
  }

  /** Writes the file if anything is new. It blocks; call it from one thread at a time. */
  void save() throws IOException {
    byte[] content = takeUnsaved();
    try {
      if (content != null) {
        PrivateFile.write(path, Checksummed.seal(content));
      }
    } catch (IOException e) {
      synchronized (this) {
        unsaved = true;
      }
      throw new UnusableFileException(
          KIND, path, "cannot be written (" + e + "); its folder must be writable and have room");
    }
  }

  private synchronized byte @Nullable [] takeUnsaved() {
    if (!unsaved) {
      return null;
    }
    unsaved = false;
    Output out = new Output().i64(MAGIC).u8(VERSION).i64(keyId);
    out.number(floor).number(cursor).number(voidUntilMillis);
    cursorByName.forEach((accountId, heard) -> out.text(accountId).number(heard));
    return out.toByteArray();
  }
}
