package dev.proxychain.server.internal.journal;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** The entries of one transaction, kept in a temporary file until it commits. */
public final class Spool implements EntrySink, Closeable {
  private final FileChannel channel;
  private final EntryWriter writer;

  public Spool(Path folder) throws IOException {
    channel =
        FileChannel.open(Files.createTempFile(folder, "spool", ""), READ, WRITE, DELETE_ON_CLOSE);
    writer = new EntryWriter(Channels.newOutputStream(channel));
  }

  @Override
  public void accept(Entry entry) throws IOException {
    writer.accept(entry);
  }

  public long length() {
    return writer.length();
  }

  long digest() {
    return writer.digest();
  }

  void copyTo(FileChannel target) throws IOException {
    writer.flush();
    Channels.newInputStream(channel.position(0)).transferTo(Channels.newOutputStream(target));
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
