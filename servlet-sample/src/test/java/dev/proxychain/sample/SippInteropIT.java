package dev.proxychain.sample;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.testing.Program;
import dev.proxychain.testing.Programs;
import dev.proxychain.testing.conformance.UdpPeer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** SIPp as an unchanged Digest phone, calling through the packaged sample. */
class SippInteropIT {
  @TempDir Path folder;

  @Test
  void callsPassWithTheRightPasswordOnly() throws Exception {
    try (var sample = new SampleDeployment()) {
      sample.deployWar();
      sample.awaitConnected();

      assertThat(sipp(sample, "wrong", 1).exits(1).err()).contains("403 Forbidden");
      assertThat(sample.pbx.received(message -> true)).isEmpty();

      sipp(sample, SampleDeployment.PASSWORD, 5).done();
      assertThat(sample.pbx.received(message -> message.isRequest("BYE")))
          .allMatch(bye -> bye.credentials().isEmpty())
          .extracting(bye -> bye.header("Call-ID") + " " + bye.header("CSeq"))
          .allMatch(bye -> bye.endsWith(" 4 BYE"))
          .satisfies(byes -> assertThat(byes.stream().distinct()).hasSize(5));
    }
  }

  /** Starts SIPp. Its signalling, control and media sockets are all on loopback. */
  private Program sipp(SampleDeployment sample, String password, int calls) throws Exception {
    Files.write(
        folder.resolve("call.xml"), Files.readAllBytes(Path.of("src/test/resources/call.xml")));
    int proxyPort = sample.container.address().getPort();
    String command =
        ("sipp 127.0.0.1:%d -i 127.0.0.1 -bind_local -p %d -ci 127.0.0.1 -mi 127.0.0.1 -nostdin"
                + " -au alice -ap %s -m %d -l 1 -timeout 60s -timeout_error -sf call.xml")
            .formatted(proxyPort, UdpPeer.freeAddress().getPort(), password, calls);
    return new Programs(folder).start(command);
  }
}
