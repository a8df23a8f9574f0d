package dev.proxychain.client.internal.file;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Objects;

/**
 * A file that only its owner can read, and that takes the place of its target whole or not at all.
 */
public final class PrivateFile implements Closeable {
  private final Path target;
  private final Path draft;
  private final FileChannel channel;

  /** Starts a draft beside the target. */
  public PrivateFile(Path target) throws IOException {
    this.target = target.toAbsolutePath();
    // A temporary file is created with no permissions for group or others.
    this.draft = Files.createTempFile(folderOf(target), "." + this.target.getFileName(), ".draft");
    this.channel = FileChannel.open(draft, StandardOpenOption.WRITE);
  }

  public static void write(Path target, byte[] content) throws IOException {
    try (var file = new PrivateFile(target)) {
      file.writeAt(0, content);
      file.commit();
    }
  }

  /** Refuses a target that holds another kind of file, so that a mistyped path destroys nothing. */
  public static void requireReplaceable(Path target, String kind, byte[] signature)
      throws IOException {
    if (!Files.isRegularFile(target)) {
      return;
    }
    try (InputStream in = Files.newInputStream(target)) {
      byte[] start = in.readNBytes(signature.length);
      if (start.length > 0 && !Arrays.equals(start, signature)) {
        throw new IOException(
            "%s exists, and is not a %s. Move it away, or choose another path."
                .formatted(target, kind));
      }
    }
  }

  private static Path folderOf(Path file) {
    Path absolute = file.toAbsolutePath();
    return Objects.requireNonNullElse(absolute.getParent(), absolute);
  }

  public void writeAt(long position, byte[] bytes) throws IOException {
    ByteBuffer buffer = ByteBuffer.wrap(bytes);
    while (buffer.hasRemaining()) {
      channel.write(buffer, position + buffer.position());
    }
  }

  /** Puts the draft on disk and in the target's place. */
  public void commit() throws IOException {
    channel.force(true);
    channel.close();
    replace(draft, target);
  }

  /** Moves a synced draft to the target's place in one step, and syncs their folder. */
  public static void replace(Path draft, Path target) throws IOException {
    Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    // The new name is durable once its folder is. Only POSIX systems can open a folder.
    if (target.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      try (FileChannel folder = FileChannel.open(folderOf(target))) {
        folder.force(true);
      }
    }
  }

  /** Deletes the draft, unless it was committed. */
  @Override
  public void close() throws IOException {
    channel.close();
    Files.deleteIfExists(draft);
  }
}
