package dev.proxychain.examples.deployment;

import static dev.proxychain.examples.deployment.Installation.WRONG_PASSWORD;
import static dev.proxychain.examples.deployment.Installation.passwordOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.testing.Program;
import dev.proxychain.testing.Programs;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.regex.MatchResult;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code jain-sip-proxy} from the packaged jar, with a credential server. */
class JainSipProxyIT {
  @TempDir Path folder;

  @Test
  void carriesACallFromUdpToTcpAndReportsOnItsCredentials() throws IOException {
    try (var programs = new Programs(folder)) {
      var installation = new Installation(programs);
      String options =
          "--listen udp://127.0.0.1:0 --listen tcp://127.0.0.1:0 --metrics 127.0.0.1:0";
      Program proxy = installation.proxy(programs, "jain-sip-proxy", options);
      MatchResult ready =
          proxy.await(
              "^ready (udp://127.0.0.1:\\d+) (tcp://127.0.0.1:\\d+) (http://127.0.0.1:\\d+)$");
      assertThat(get(ready.group(3) + "/ready")).isEqualTo("ready\n");
      assertThat(get(ready.group(3) + "/metrics"))
          .contains("proxychain_credentials_home_users 1.0");

      Program bob =
          installation.userAgent(
              programs, "answer --proxy " + ready.group(2), "bob", passwordOf("bob"));
      bob.await("^ready ");
      String call = "call bob --proxy " + ready.group(1);
      assertThat(
              installation.userAgent(programs, call, "alice", passwordOf("alice")).done().lines())
          .containsExactly("answered", "hung up");
      bob.await("^ended .*alice@example.com");

      installation.userAgent(programs, call, "alice", WRONG_PASSWORD).exits(1);
      assertThat(bob.out().lines()).filteredOn(line -> line.startsWith("answered")).hasSize(1);
      assertThat(proxy.terminate().exits(0).err()).doesNotContain("ERROR", "Exception");
    }
  }

  private static String get(String url) throws IOException {
    try (InputStream page = URI.create(url).toURL().openStream()) {
      return new String(page.readAllBytes(), UTF_8);
    }
  }
}
