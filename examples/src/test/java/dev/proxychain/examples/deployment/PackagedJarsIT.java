package dev.proxychain.examples.deployment;

import static dev.proxychain.examples.deployment.Installation.WRONG_PASSWORD;
import static dev.proxychain.examples.deployment.Installation.passwordOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.testing.Program;
import dev.proxychain.testing.Programs;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The two jars, from an empty folder to a call, as an operator runs them. */
class PackagedJarsIT {
  @TempDir Path folder;

  @Test
  void anOperatorGetsFromNothingToACallAndStopsCleanly() {
    try (var programs = new Programs(folder)) {
      var installation = new Installation(programs);
      Program proxy = installation.proxy(programs, "--listen udp://127.0.0.1:0");
      String through = through(proxy);

      Program bob = installation.userAgent(programs, "answer" + through, "bob", passwordOf("bob"));
      bob.await("^ready ");
      Program call =
          installation.userAgent(programs, "call bob" + through, "alice", passwordOf("alice"));
      assertThat(call.done().lines()).containsExactly("answered", "hung up");
      bob.await("^ended .*alice@example.com");

      Program refused =
          installation.userAgent(programs, "call bob" + through, "alice", WRONG_PASSWORD);
      assertThat(refused.exits(1).out()).isEmpty();
      assertThat(refused.err().lines()).singleElement().asString().contains("the secret");
      assertThat(bob.out().lines()).filteredOn(line -> line.startsWith("answered")).hasSize(1);

      for (Program running : List.of(bob, proxy, installation.server())) {
        assertThat(running.terminate().exits(0).err()).doesNotContain("ERROR", "Exception");
      }
    }
  }

  static String through(Program proxy) {
    return " --proxy " + proxy.await("^ready (udp://\\S+)").group(1);
  }
}
