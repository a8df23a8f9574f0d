package dev.proxychain.proxy.registrar;

import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Listener;
import dev.proxychain.proxy.transport.Listeners;
import dev.proxychain.proxy.transport.Transport;
import dev.proxychain.testing.FuzzCases;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;

/** An input is the content of one record, which gets a good checksum. */
class BindingFormatFuzzTest extends FuzzCases {
  private static final InetSocketAddress ADDRESS =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 5060);
  private static final Listener LISTENER = Listener.at(Transport.UDP, ADDRESS);
  private static final Listeners LISTENERS = new Listeners(List.of(LISTENER));
  private static final int FRAMING = 2 * Integer.BYTES;

  @Override
  protected List<byte[]> seeds() throws IOException {
    var binding =
        new Binding(
            "sip:bob@192.0.2.4",
            List.of("q=0.5"),
            new Flow(LISTENER, ADDRESS),
            List.of("<sip:edge.example.com;lr>"),
            "bob",
            7,
            "call",
            1,
            2,
            List.of());
    byte[] record = BindingFormat.record("sip:bob@example.com", List.of(binding, binding));
    return List.of(Arrays.copyOfRange(record, FRAMING, record.length));
  }

  @Override
  protected boolean reads(byte[] input) throws IOException {
    var checksum = new CRC32C();
    checksum.update(input);
    ByteBuffer file = ByteBuffer.allocate(2 * FRAMING + input.length).put(BindingFormat.header());
    file.putInt(input.length).putInt((int) checksum.getValue()).put(input);
    List<Binding> found = new ArrayList<>();
    BindingFormat.read(
        Files.write(folder.resolve("bindings"), file.array()),
        LISTENERS,
        (address, bindings) -> found.addAll(bindings));
    return !found.isEmpty();
  }
}
