package dev.proxychain.examples.deployment;

import static dev.proxychain.examples.deployment.Installation.WRONG_PASSWORD;
import static dev.proxychain.examples.deployment.Installation.passwordOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.testing.Program;
import dev.proxychain.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The packaged jars with SIPp, sipsak, baresip and Kamailio, on an isolated network. Each nested
 * class is one way to run the proxy.
 */
class PhonesInteropIT {
  private static Programs network;
  private static Installation installed;

  @BeforeAll
  static void install(@TempDir Path folder) {
    network = Programs.isolated(folder);
    installed = new Installation(network);
  }

  @AfterAll
  static void stop() {
    if (network != null) {
      network.close();
    }
  }

  @Nested
  class AsRegistrar extends PhoneCases {
    AsRegistrar() {
      super(installed, "");
    }
  }

  @Nested
  class JainSipSample extends PhoneCases {
    JainSipSample() {
      super(installed, "jain-sip-proxy", "");
    }
  }

  @Nested
  class StatelessJainSipSample extends PhoneCases {
    StatelessJainSipSample() {
      super(installed, "jain-sip-proxy", "--stateless");
    }
  }

  @Nested
  class BeforeKamailio extends UpstreamCases {
    BeforeKamailio() {
      super(installed, "");
    }
  }

  @Nested
  class StatelessBeforeKamailio extends UpstreamCases {
    StatelessBeforeKamailio() {
      super(installed, "--engine netty");
    }
  }

  @Test
  void ourUserAgentCallsThroughKamailioWithDigest(@TempDir Path folder) throws IOException {
    try (Programs group = network.beside(folder)) {
      Path settings = Path.of("src/test/resources/kamailio-digest.cfg");
      Program kamailio = Kamailio.start(group, Files.readString(settings));
      String through = " --auth digest --proxy udp://127.0.0.1:5090";

      Program bob = installed.userAgent(group, "answer" + through, "bob", passwordOf("bob"));
      bob.await("^ready ");
      Program refused = installed.userAgent(group, "call bob" + through, "alice", WRONG_PASSWORD);
      assertThat(refused.exits(1).err()).contains("did not accept the password");
      assertThat(kamailio.output()).doesNotContain("accepted INVITE");

      installed.userAgent(group, "call bob" + through, "alice", passwordOf("alice")).done();
      bob.await("^ended .*alice@example.com");
      assertThat(kamailio.output())
          .containsSubsequence(
              "accepted REGISTER by bob", "accepted INVITE by alice", "accepted BYE by alice");
    }
  }
}
