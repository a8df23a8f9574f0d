package dev.proxychain.server.internal.journal;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A {@link Header}, then a database's schema and rows at one moment, then each row that was
 * inserted or deleted since, in the order of the commits. Not thread-safe.
 */
public final class Journal implements Closeable {
  private final FileChannel channel;
  private Header header;

  private Journal(FileChannel channel, Header header) {
    this.channel = channel;
    this.header = header;
  }

  /** Opens a journal to change it, which only one process at a time may do. */
  public static Journal open(Path file) throws IOException {
    return of(FileChannel.open(file, READ, WRITE));
  }

  /** Opens a journal as it is now. Its owner's later commits are not seen, and do not disturb. */
  public static Journal openToRead(Path file) throws IOException {
    try {
      return of(FileChannel.open(file, READ));
    } catch (DamagedJournalException maybeHalfWritten) {
      return of(FileChannel.open(file, READ));
    }
  }

  private static Journal of(FileChannel channel) throws IOException {
    try {
      return new Journal(
          channel, Header.decode(Channels.newInputStream(channel).readNBytes(Header.BYTES)));
    } catch (IOException | RuntimeException e) {
      channel.close();
      throw e;
    }
  }

  /** Writes a whole journal to a new private file in the folder, in the state {@code WRITING}. */
  public static Path draft(Path folder, long position, EntrySink.Source source) throws IOException {
    Path file = Files.createTempFile(folder, "journal", "");
    try (FileChannel channel = FileChannel.open(file, WRITE)) {
      var writer = new EntryWriter(Channels.newOutputStream(channel.position(Header.BYTES)));
      source.writeTo(writer);
      writer.flush();
      long length = Header.BYTES + writer.length();
      write(
          channel, new Header(position, length, length, writer.digest(), Header.State.WRITING, 0));
      channel.force(true);
      return file;
    } catch (IOException | RuntimeException e) {
      Files.deleteIfExists(file);
      throw e;
    }
  }

  private static void write(FileChannel channel, Header header) throws IOException {
    for (ByteBuffer bytes = header.encode(); bytes.hasRemaining(); ) {
      channel.write(bytes, bytes.position());
    }
  }

  public Header header() {
    return header;
  }

  /** Returns whether the source has exactly the rows that the entries leave. */
  public boolean matches(EntrySink.Source source) throws IOException {
    var writer = new EntryWriter(OutputStream.nullOutputStream());
    source.writeTo(writer);
    return writer.digest() == header.digest();
  }

  /** Gives the sink every committed entry. */
  public void replay(EntrySink sink) throws IOException {
    var in = entries();
    for (long left = header.length() - Header.BYTES; left > 0; ) {
      byte[] bytes = next(in, left);
      sink.accept(Entry.decode(bytes));
      left -= EntryWriter.FRAME_BYTES + bytes.length;
    }
  }

  /** Returns whether every committed entry is there, with its checksum. */
  public boolean isWhole() throws IOException {
    var in = entries();
    try {
      for (long left = header.length() - Header.BYTES; left > 0; ) {
        left -= EntryWriter.FRAME_BYTES + next(in, left).length;
      }
      return true;
    } catch (DamagedJournalException e) {
      return false;
    }
  }

  private DataInputStream entries() throws IOException {
    return new DataInputStream(
        new BufferedInputStream(
            Channels.newInputStream(channel.position(Header.BYTES)), EntryWriter.BUFFER_BYTES));
  }

  private static byte[] next(DataInputStream in, long left) throws IOException {
    try {
      int length = in.readInt();
      if (length > 0
          && length <= Math.min(EntryWriter.MAX_ENTRY_BYTES, left - EntryWriter.FRAME_BYTES)) {
        byte[] bytes = in.readNBytes(length);
        if (in.readInt() == EntryWriter.crc(bytes, bytes.length)) {
          return bytes;
        }
      }
      throw new DamagedJournalException("has a damaged entry");
    } catch (EOFException e) {
      throw new DamagedJournalException("is cut short");
    }
  }

  /** Commits a transaction: it is on disk when this returns. If this fails, {@link #revert}. */
  public void append(Spool spool) throws IOException {
    spool.copyTo(channel.position(header.length()));
    channel.force(false);
    set(
        new Header(
            header.position() + 1,
            header.length() + spool.length(),
            header.baseLength(),
            header.digest() + spool.digest(),
            header.state(),
            0));
    channel.force(false);
  }

  /** Takes back what was appended since the header was this one. It needs no free space. */
  public void revert(Header earlier) throws IOException {
    set(earlier);
    channel.force(false);
    channel.truncate(earlier.length());
  }

  /**
   * Notes whether a transaction is open. This is not synced: after a power cut, H2's file is used
   * only if its rows match.
   */
  public void setWriting(boolean writing) throws IOException {
    set(header.in(writing ? Header.State.WRITING : Header.State.IDLE, 0));
  }

  public void setDamaged() throws IOException {
    set(header.in(Header.State.DAMAGED, 0));
  }

  public void setOpened() throws IOException {
    setWriting(false);
    channel.force(false);
  }

  public void setClosed(long fileChecksum) throws IOException {
    set(header.in(Header.State.CLOSED, fileChecksum));
    channel.force(false);
  }

  private void set(Header next) throws IOException {
    write(channel, next);
    header = next;
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
