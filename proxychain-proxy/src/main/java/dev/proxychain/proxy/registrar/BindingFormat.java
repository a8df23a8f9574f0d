package dev.proxychain.proxy.registrar;

import dev.proxychain.client.internal.file.UnusableFileException;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Listeners;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UTFDataFormatException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The bindings file: a signature and a version, then records. A record is its length, its CRC-32C,
 * and all the bindings of one address. A later record replaces an earlier one.
 */
final class BindingFormat {
  static final String KIND = "bindings file";
  private static final int SIGNATURE = 0x50434247;
  private static final int VERSION = 1;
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
      byte[] flow = new byte[Flow.MAX_BYTES];
      binding.flow().writeTo(ByteBuffer.wrap(flow));
      out.write(flow);
      out.writeUTF(binding.contact());
      writeList(binding.parameters(), out);
      writeList(binding.path(), out);
      out.writeUTF(binding.account());
      out.writeUTF(binding.callId());
      out.writeLong(binding.sequence());
      out.writeLong(binding.expiresAtMillis());
    }
    byte[] content = bytes.toByteArray();
    return ByteBuffer.allocate(2 * Integer.BYTES + content.length)
        .putInt(content.length)
        .putInt(checksum(content))
        .put(content)
        .array();
  }

  /** Reads every whole record. A crash can leave half of one at the end. */
  static void read(Path file, Listeners listeners, BiConsumer<String, List<Binding>> each)
      throws IOException {
    try (var in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
      if (Files.size(file) < header().length || in.readInt() != SIGNATURE) {
        throw new UnusableFileException(KIND, file, "holds something else; choose another path");
      }
      UnusableFileException.requireVersion(KIND, file, in.readInt(), VERSION);
      while (in.available() > 0) {
        byte[] content = nextRecord(in);
        if (content == null) {
          log.warn("The end of {} is damaged. Those phones are back when they register.", file);
          return;
        }
        var record = new DataInputStream(new ByteArrayInputStream(content));
        try {
          each.accept(record.readUTF(), readBindings(record, listeners));
        } catch (EOFException | UTFDataFormatException | IllegalArgumentException e) {
          // No crash leaves a good checksum on a bad record.
          throw new UnusableFileException(KIND, file, "is altered; move it away, and start again");
        }
      }
    }
  }

  private static byte @Nullable [] nextRecord(DataInputStream in) throws IOException {
    try {
      int length = in.readInt();
      int checksum = in.readInt();
      byte[] content = length > 0 && length <= MAX_RECORD_BYTES ? in.readNBytes(length) : null;
      return content != null && checksum(content) == checksum ? content : null;
    } catch (EOFException e) {
      return null;
    }
  }

  private static List<Binding> readBindings(DataInputStream in, Listeners listeners)
      throws IOException {
    List<Binding> bindings = new ArrayList<>();
    for (int left = in.readUnsignedShort(); left > 0; left--) {
      byte[] packed = new byte[Flow.MAX_BYTES];
      in.readFully(packed);
      Flow flow = Flow.readFrom(ByteBuffer.wrap(packed), listeners);
      String contact = in.readUTF();
      List<String> parameters = readList(in);
      List<String> path = readList(in);
      String account = in.readUTF();
      String callId = in.readUTF();
      long sequence = in.readLong();
      long expiresAt = in.readLong();
      if (flow != null) {
        bindings.add(
            new Binding(contact, parameters, flow, path, account, callId, sequence, expiresAt));
      }
    }
    return bindings;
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

  private static int checksum(byte[] content) {
    var crc = new CRC32C();
    crc.update(content);
    return (int) crc.getValue();
  }
}
