package dev.proxychain.runtime.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxychain.runtime.HostPort;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MonitorEndpointTest {
  private final PrometheusMeterRegistry registry = MonitorEndpoint.newRegistry();
  private final AtomicReference<String> problem = new AtomicReference<>();

  @AutoClose private final MonitorEndpoint endpoint = listenOn(HostPort.parse("127.0.0.1:0"));

  private MonitorEndpoint listenOn(InetSocketAddress address) {
    return new MonitorEndpoint(address, registry, () -> Optional.ofNullable(problem.get()));
  }

  private String send(String requestLine) throws IOException {
    try (var socket = new Socket(endpoint.address().getAddress(), endpoint.address().getPort())) {
      socket.getOutputStream().write((requestLine + "\r\n\r\n").getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  @Test
  void servesMetrics() throws IOException {
    registry.counter("calls").increment(3);

    assertThat(send("GET /metrics HTTP/1.1")).contains("calls_total 3.0", "jvm_memory_used_bytes");
  }

  @Test
  void staysHealthyWhileNotReady() throws IOException {
    assertThat(send("GET /ready HTTP/1.1")).startsWith("HTTP/1.1 200");
    problem.set("no database");

    assertThat(send("GET /ready HTTP/1.1")).startsWith("HTTP/1.1 503").endsWith("no database\n");
    assertThat(send("GET /health HTTP/1.1")).startsWith("HTTP/1.1 200");
  }

  @ParameterizedTest
  @CsvSource({"GET /other HTTP/1.1, 404", "POST /health HTTP/1.1, 405", "hello, 400"})
  void refusesAnythingElse(String request, int status) throws IOException {
    assertThat(send(request)).startsWith("HTTP/1.1 " + status);
  }

  @Test
  void namesThePortThatIsTaken() {
    assertThatThrownBy(() -> listenOn(endpoint.address()))
        .hasMessageContaining("Cannot listen on " + HostPort.format(endpoint.address()));
  }

  @Test
  void aConnectionTooManyIsClosedUnanswered() throws IOException {
    List<Socket> idle = new ArrayList<>();
    try {
      while (idle.size() <= MonitorEndpoint.MAX_CONNECTIONS) {
        idle.add(new Socket(endpoint.address().getAddress(), endpoint.address().getPort()));
      }

      assertThat(idle.get(MonitorEndpoint.MAX_CONNECTIONS).getInputStream().read()).isEqualTo(-1);
      idle.get(0).getOutputStream().write("GET /health HTTP/1.1\r\n\r\n".getBytes(UTF_8));
      assertThat(idle.get(0).getInputStream().readAllBytes()).asString().startsWith("HTTP/1.1 200");
    } finally {
      for (Socket socket : idle) {
        socket.close();
      }
    }
  }
}
