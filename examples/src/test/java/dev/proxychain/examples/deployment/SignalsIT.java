package dev.proxychain.examples.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.testing.Program;
import dev.proxychain.testing.Programs;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.UdpPeer;
import dev.proxychain.testing.conformance.WireMessage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The packaged proxy as a service manager runs it. */
@EnabledOnOs(OS.LINUX)
class SignalsIT {
  private Programs programs;

  @BeforeEach
  void open(@TempDir Path folder) {
    programs = new Programs(folder);
  }

  @AfterEach
  void close() {
    programs.close();
  }

  private Program run(String options) {
    // The test's own parent may have SIGHUP ignored, as nohup does.
    List<String> command = new ArrayList<>(List.of("env", "--default-signal=HUP"));
    command.addAll(List.of("PROXYCHAIN_AUTH=none", "PROXYCHAIN_CONFIG=proxy.properties"));
    command.addAll(Programs.java(Path.of("target/proxychain-proxy.jar")));
    return programs.start(command, Programs.words("run " + options));
  }

  private void configure(String... lines) throws IOException {
    String fixed =
        "listen=udp://127.0.0.1:0\nmetrics=127.0.0.1:0\nwarm-up=0\ndomain=example.com\nevents=events\n";
    Files.writeString(programs.file("proxy.properties"), fixed + String.join("\n", lines));
  }

  private static int statusOf(String url) throws Exception {
    return HttpClient.newHttpClient()
        .send(
            HttpRequest.newBuilder(URI.create(url)).build(), HttpResponse.BodyHandlers.discarding())
        .statusCode();
  }

  @Test
  void sighupReloadsAndSigtermDrains() throws Exception {
    try (var phone = new UdpPeer();
        var first = new UdpPeer();
        var second = new UdpPeer()) {
      configure("upstream=udp://" + first.hostPort());
      Program proxy = run("");
      MatchResult ready = proxy.await("^ready udp://127.0.0.1:(\\d+) (\\S+)\\n");
      var address =
          new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(ready.group(1)));

      configure("upstream=udp://" + second.hostPort(), "log-level=debug", "threads=3");
      proxy.signal("HUP").await("Reloaded the settings");
      proxy.await("--threads has changed, which takes a restart");
      phone.send("this is no SIP message", address);
      proxy.await("DEBUG Workers - Dropped a message");

      configure("upstream=udp://" + first.hostPort(), "route=nonsense");
      proxy.signal("HUP").await("ERROR Service - The old settings stay in force. --route takes");
      TextRequest invite = phone.request("INVITE", "alice");
      phone.send(invite.text(), address);
      WireMessage ringing = second.take(message -> message.isCopyOf(invite));
      second.respond(ringing, 180);
      assertThat(statusOf(ready.group(2) + "/ready")).isEqualTo(200);

      proxy.terminate().await("Draining");
      assertThat(statusOf(ready.group(2) + "/ready")).isEqualTo(503);
      assertThat(phone.exchange(phone.request("INVITE", "alice"), address).status()).isEqualTo(503);
      proxy.await(
          "INFO Refusals - Refused INVITE from udp://127.0.0.1:\\d+ for user alice@example.com: draining \\(503 ");
      second.respond(ringing, 200);

      assertThat(phone.finalResponse(invite, address).status()).isEqualTo(200);
      proxy.exits(0);
      assertThat(programs.file("events")).content().contains("\"event\":\"call_answered\"");
    }
  }

  @Test
  void checkConfigTriesAFileAndChangesNothing() throws IOException {
    configure("upstream=udp://127.0.0.1:9");
    assertThat(run("--check-config").done()).isEqualTo("The configuration is good.\n");
    assertThat(programs.file("events")).doesNotExist();

    configure("upstream=tls://127.0.0.1:9");
    assertThat(run("--check-config").exits(2).err()).contains("add a --listen");
    configure("tls-cert=none.pem", "tls-key=none.key");
    assertThat(run("--check-config").exits(1).err()).contains("none.pem");
  }
}
