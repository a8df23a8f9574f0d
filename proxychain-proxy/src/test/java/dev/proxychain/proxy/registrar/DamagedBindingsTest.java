package dev.proxychain.proxy.registrar;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Listener;
import dev.proxychain.proxy.transport.Listeners;
import dev.proxychain.proxy.transport.Transport;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Bindings are soft state: damage loses what it touches, and never keeps the proxy from starting.
 */
class DamagedBindingsTest {
  private static final InetSocketAddress ADDRESS =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 5060);
  private static final Listener LISTENER = Listener.at(Transport.TCP, ADDRESS);
  private static final Listeners LISTENERS = new Listeners(List.of(LISTENER));
  private static final Binding BINDING =
      new Binding(
          "sip:a@h",
          List.of(),
          new Flow(LISTENER, ADDRESS, 5),
          List.of(),
          "bob",
          7,
          "id",
          1,
          Long.MAX_VALUE,
          List.of());

  @TempDir Path folder;

  private static byte[] fileOf(int records) throws IOException {
    var file = new ByteArrayOutputStream();
    file.writeBytes(BindingFormat.header());
    for (int n = 0; n < records; n++) {
      file.writeBytes(BindingFormat.record("sip:" + n + "@example.com", List.of(BINDING)));
    }
    return file.toByteArray();
  }

  private List<Binding> read(byte[] file) throws IOException {
    List<Binding> found = new ArrayList<>();
    BindingFormat.read(
        Files.write(folder.resolve("bindings"), file),
        LISTENERS,
        (address, bindings) -> found.addAll(bindings));
    return found;
  }

  @Test
  void anyFlippedBitLosesAtMostItsOwnRecord() throws IOException {
    byte[] whole = fileOf(3);
    for (int bit = 0; bit < Byte.SIZE * whole.length; bit++) {
      byte[] damaged = whole.clone();
      damaged[bit / Byte.SIZE] ^= (byte) (1 << bit % Byte.SIZE);

      assertThat(read(damaged))
          .as("bit %d", bit)
          .hasSize(bit < Long.SIZE ? 3 : 2)
          .containsOnly(BINDING);
    }
  }

  @Test
  void zeroedBlockLosesOnlyTheRecordsInIt() throws IOException {
    byte[] file = fileOf(200);
    Arrays.fill(file, 0, 4096, (byte) 0);

    assertThat(read(file).size()).isBetween(200 - 4096 * 200 / file.length - 3, 199);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 3, 7, 12})
  void fileThatIsCutShortIsStartedAfresh(int length) throws IOException {
    Path file = Files.write(folder.resolve("bindings"), Arrays.copyOf(fileOf(1), length));

    try (var bindings = new Bindings(1, Clock.systemUTC())) {
      bindings.keepIn(file, LISTENERS);
      bindings.replace("sip:bob@example.com", List.of(BINDING)).join();
    }

    assertThat(read(Files.readAllBytes(file))).containsExactly(BINDING);
  }
}
