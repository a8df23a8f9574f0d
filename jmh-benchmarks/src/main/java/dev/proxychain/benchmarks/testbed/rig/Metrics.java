package dev.proxychain.benchmarks.testbed.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.runtime.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;

/** The Prometheus endpoint of a server or a proxy. */
public record Metrics(String address) {
  private static final int TIMEOUT_MILLIS = 60_000;

  /** Returns the first sample that starts with this text, which may include labels. */
  public long read(String sample) throws IOException {
    URLConnection connection =
        URI.create(address + "/metrics").toURL().openConnection(Proxy.NO_PROXY);
    connection.setConnectTimeout(TIMEOUT_MILLIS);
    connection.setReadTimeout(TIMEOUT_MILLIS);
    try (InputStream in = connection.getInputStream()) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> line.startsWith(sample))
          .map(line -> Math.round(Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1))))
          .findFirst()
          .orElseThrow(() -> new Failure(address + " has no metric " + sample));
    }
  }
}
