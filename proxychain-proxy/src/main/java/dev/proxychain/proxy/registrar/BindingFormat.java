package dev.proxychain.proxy.registrar;

import dev.proxychain.client.internal.file.UnusableFileException;
import dev.proxychain.proxy.locate.Owner;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Listeners;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UTFDataFormatException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The bindings file: a signature and a version, then records. A record is its length, its CRC-32C,
 * and all the bindings of one address. A later record replaces an earlier one. A record may end
 * with the connection and the epoch of each binding, then with the aliases of each, and in a
 * cluster then with the time of each one's REGISTER.
 */
final class BindingFormat {
  static final String KIND = "bindings file";
  private static final int SIGNATURE = 0x50434247;
  // A header that is one bit off counts as damaged, so the next version must differ in more.
  private static final int VERSION = 1;
  private static final int FRAME_BYTES = 2 * Integer.BYTES;
  private static final int MAX_RECORD_BYTES = 1 << 20;
  private static final int USUAL_RECORD_BYTES = 256;
  private static final Logger log = LoggerFactory.getLogger(BindingFormat.class);

  private BindingFormat() {}

  static byte[] header() {
    return ByteBuffer.allocate(2 * Integer.BYTES).putInt(SIGNATURE).putInt(VERSION).array();
  }

  static byte[] record(String address, List<Binding> bindings) throws IOException {
    var bytes = new ByteArrayOutputStream(USUAL_RECORD_BYTES);
    var out = new DataOutputStream(bytes);
    out.writeUTF(address);
    out.writeShort(bindings.size());
    for (Binding binding : bindings) {
      byte[] flow = new byte[Flow.MAX_ADDRESS_BYTES];
      binding.flow().withConnection(Flow.NONE).writeTo(ByteBuffer.wrap(flow));
      out.write(flow);
      out.writeUTF(binding.contact());
      writeList(binding.parameters(), out);
      writeList(binding.path(), out);
      out.writeUTF(binding.account());
      out.writeUTF(binding.callId());
      out.writeLong(binding.sequence());
      out.writeLong(binding.expiresAtMillis());
    }
    for (Binding binding : bindings) {
      out.writeInt(binding.flow().connection());
      out.writeInt(binding.epoch());
    }
    boolean timed = bindings.stream().anyMatch(binding -> binding.origin().atMillis() != 0);
    if (timed || bindings.stream().anyMatch(binding -> !binding.aliases().isEmpty())) {
      for (Binding binding : bindings) {
        writeList(binding.aliases(), out);
      }
    }
    for (int n = 0; timed && n < bindings.size(); n++) {
      out.writeLong(bindings.get(n).origin().atMillis());
    }
    byte[] content = bytes.toByteArray();
    return ByteBuffer.allocate(FRAME_BYTES + content.length)
        .putInt(content.length)
        .putInt(checksum(ByteBuffer.wrap(content)))
        .put(content)
        .array();
  }

  /** Reads every whole record, and skips damage up to the next one. */
  static void read(Path file, Listeners listeners, BiConsumer<String, List<Binding>> each)
      throws IOException {
    byte[] bytes;
    try (FileChannel channel = UnusableFileException.open(KIND, file)) {
      bytes = Channels.newInputStream(channel).readAllBytes();
    }
    ByteBuffer in = ByteBuffer.wrap(bytes);
    boolean intact = Arrays.equals(Arrays.copyOf(bytes, FRAME_BYTES), header());
    requireOurs(in, file);
    for (int at = FRAME_BYTES; at < in.limit(); ) {
      int length = lengthOfRecordAt(at, in);
      intact &= length > 0 && readRecord(bytes, at + FRAME_BYTES, length, listeners, each);
      at += length > 0 ? FRAME_BYTES + length : 1;
    }
    if (!intact) {
      log.warn("Part of {} is damaged. Those phones are back when they register.", file);
    }
  }

  /** A mistyped path or a newer release's file must not be overwritten. */
  private static void requireOurs(ByteBuffer in, Path file) throws UnusableFileException {
    long ours = ByteBuffer.wrap(header()).getLong();
    int present = Math.min(in.limit(), FRAME_BYTES);
    long found = ByteBuffer.wrap(header()).put(in.slice(0, present)).getLong(0);
    // A power cut can leave a file of zeros.
    if (Long.bitCount(found ^ ours) <= 1 || found == 0) {
      return;
    }
    if (found >>> Integer.SIZE == SIGNATURE) {
      UnusableFileException.requireVersion(KIND, file, (int) found, VERSION);
    }
    if (IntStream.range(FRAME_BYTES, Math.min(in.limit(), MAX_RECORD_BYTES))
        .noneMatch(at -> lengthOfRecordAt(at, in) > 0)) {
      throw new UnusableFileException(KIND, file, "holds something else; choose another path");
    }
  }

  /** Returns 0 unless a record with a good checksum starts here. */
  private static int lengthOfRecordAt(int at, ByteBuffer in) {
    int room = Math.min(MAX_RECORD_BYTES, in.limit() - at - FRAME_BYTES);
    int length = room > 0 ? in.getInt(at) : 0;
    return length > 0
            && length <= room
            && in.getInt(at + Integer.BYTES) == checksum(in.slice(at + FRAME_BYTES, length))
        ? length
        : 0;
  }

  private static boolean readRecord(
      byte[] bytes,
      int start,
      int length,
      Listeners listeners,
      BiConsumer<String, List<Binding>> each)
      throws IOException {
    var record = new DataInputStream(new ByteArrayInputStream(bytes, start, length));
    try {
      each.accept(record.readUTF(), readBindings(record, listeners));
      return true;
    } catch (EOFException
        | UTFDataFormatException
        | IllegalArgumentException
        | BufferUnderflowException e) {
      return false;
    }
  }

  private static List<Binding> readBindings(DataInputStream in, Listeners listeners)
      throws IOException {
    List<@Nullable Binding> listed = new ArrayList<>();
    for (int left = in.readUnsignedShort(); left > 0; left--) {
      listed.add(readBinding(in, listeners));
    }
    boolean extended = in.available() > 0;
    for (int n = 0; extended && n < listed.size(); n++) {
      Binding binding = listed.get(n);
      int connection = in.readInt();
      int epoch = in.readInt();
      listed.set(n, binding == null ? null : binding.with(connection, epoch));
    }
    boolean hasAliases = in.available() > 0;
    for (int n = 0; hasAliases && n < listed.size(); n++) {
      Binding binding = listed.get(n);
      List<String> aliases = readList(in);
      listed.set(n, binding == null ? null : binding.withAliases(aliases));
    }
    boolean timed = in.available() > 0;
    List<Binding> bindings = new ArrayList<>();
    for (Binding binding : listed) {
      Origin origin = timed ? Origin.here(in.readLong()) : Origin.UNSHARED;
      if (binding != null) {
        bindings.add(binding.withOrigin(origin));
      }
    }
    return bindings;
  }

  /** Returns null if its listener is no longer configured. */
  private static @Nullable Binding readBinding(DataInputStream in, Listeners listeners)
      throws IOException {
    byte[] packed = new byte[Flow.MAX_ADDRESS_BYTES];
    in.readFully(packed);
    Flow flow = Flow.readFrom(ByteBuffer.wrap(packed), listeners);
    String contact = in.readUTF();
    List<String> parameters = readList(in);
    List<String> path = readList(in);
    String account = in.readUTF();
    String callId = in.readUTF();
    long sequence = in.readLong();
    long expiresAt = in.readLong();
    return flow == null
        ? null
        : new Binding(
            contact,
            parameters,
            flow,
            path,
            account,
            Owner.UNKNOWN_EPOCH,
            callId,
            sequence,
            expiresAt,
            List.of());
  }

  private static void writeList(List<String> values, DataOutputStream out) throws IOException {
    out.writeShort(values.size());
    for (String value : values) {
      out.writeUTF(value);
    }
  }

  private static List<String> readList(DataInputStream in) throws IOException {
    List<String> values = new ArrayList<>();
    for (int left = in.readUnsignedShort(); left > 0; left--) {
      values.add(in.readUTF());
    }
    return List.copyOf(values);
  }

  private static int checksum(ByteBuffer content) {
    var crc = new CRC32C();
    crc.update(content);
    return (int) crc.getValue();
  }
}
