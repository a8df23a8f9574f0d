package dev.proxychain.proxy.report;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Appends whole lines to whichever file has the name now, so logrotate need not signal us. */
final class EventFile implements AutoCloseable {
  final Path path;
  private @Nullable FileChannel channel;
  private @Nullable Object fileKey;

  EventFile(Path path) {
    this.path = path;
  }

  /**
   * Appends the lines. After a failure, the buffer is at the first line that is not in the file.
   */
  void append(ByteBuffer lines) throws IOException {
    FileChannel file = open();
    try {
      while (lines.hasRemaining()) {
        file.write(lines);
      }
    } catch (IOException e) {
      int written = lines.position();
      while (lines.position() > 0 && lines.get(lines.position() - 1) != '\n') {
        lines.position(lines.position() - 1);
      }
      try (file) {
        // Half a line would spoil the next one too.
        if (written > lines.position() && Files.isRegularFile(path)) {
          file.truncate(file.size() - (written - lines.position()));
        }
      }
      throw e;
    }
  }

  /** It blocks at a pipe that has no reader. */
  FileChannel open() throws IOException {
    FileChannel file = channel;
    if (file == null || !file.isOpen() || !Files.exists(path) || !Objects.equals(fileKey, key())) {
      close();
      file = FileChannel.open(path, CREATE, APPEND);
      channel = file;
      fileKey = key();
    }
    return file;
  }

  private @Nullable Object key() throws IOException {
    return Files.readAttributes(path, BasicFileAttributes.class).fileKey();
  }

  @Override
  public void close() throws IOException {
    if (channel != null) {
      channel.close();
    }
  }
}
