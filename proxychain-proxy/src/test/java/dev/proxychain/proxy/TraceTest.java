package dev.proxychain.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.internal.support.TraceReport;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class TraceTest {
  @RegisterExtension final Lab lab = new Lab();
  @TempDir Path folder;

  private List<String> ladderOf(String account) {
    return lab.desk().traced(account).messages().stream()
        .map(
            message ->
                (message.received() ? "< " : "> ")
                    + message.text().replace("SIP/2.0 ", "").split(" ", 2)[0])
        .toList();
  }

  @Test
  void traceHasBothSidesOfTheAccountsCallInsideTlsAndNothingElse() throws Exception {
    var authority = new TestAuthority();
    lab.start(
        lab.settings()
            .listen("tls://127.0.0.1:0")
            .tls(authority.filesFor("sip.example.com", folder, false)));
    NatPhone bob = lab.phone("bob").registered();
    InetSocketAddress tls = lab.lastListener();
    NatPhone alice =
        lab.phone(
            "alice",
            authority.context().getSocketFactory().createSocket(tls.getAddress(), tls.getPort()));
    assertThat(lab.desk().trace("alice", 60)).isTrue();

    lab.phone("carol").registered();
    NatPhone.Call call = alice.call(bob.peer);

    assertThat(ladderOf("alice"))
        .containsSubsequence(
            "< INVITE",
            "> 407",
            "< INVITE",
            "> 100",
            "> INVITE",
            "< 200",
            "> 200",
            "< ACK",
            "> ACK")
        .doesNotContain("< REGISTER");
    List<TraceReport.Message> messages = lab.desk().traced("alice").messages();
    assertThat(messages.get(0).peer()).startsWith("tls://127.0.0.1:");
    String response =
        AuthHeader.parse(call.invite().headers("Proxy-Authorization").get(0)).text("response");
    assertThat(messages)
        .anyMatch(message -> message.text().contains("username=\"alice\""))
        .noneMatch(message -> message.text().contains(response))
        .noneMatch(message -> message.text().contains(call.ok().header("Record-Route")));
    assertThat(lab.desk().traced("bob")).isEqualTo(TraceReport.NONE);
  }

  @Test
  void loginUnderAnotherFromIsTracedByItsCredentials() throws IOException {
    lab.start(lab.settings());
    lab.desk().trace("alice", 60);
    NatPhone alice = lab.phone("alice");

    alice.complete(alice.request("INVITE").replace("sip:alice@", "sip:someone@"));

    assertThat(ladderOf("alice")).startsWith("< INVITE", "> 403");
  }

  @Test
  void stoppedTraceKeepsWhatItHasAndMakesRoomForAnother() throws IOException {
    lab.start(lab.settings());
    lab.desk().trace("alice", 60);
    IntStream.range(1, 16).forEach(n -> lab.desk().trace("user" + n, 60));
    lab.phone("alice").registered();
    assertThat(lab.desk().trace("bob", 60)).isFalse();

    lab.desk().trace("alice", 0);
    lab.phone("alice").registered();

    assertThat(ladderOf("alice")).containsExactly("< REGISTER", "> 401", "< REGISTER", "> 200");
    assertThat(lab.desk().trace("bob", 60)).isTrue();
  }

  @Test
  void longTraceKeepsTheLatestWithinItsBound() throws IOException {
    lab.start(lab.settings());
    lab.desk().trace("alice", 60);
    NatPhone alice = lab.phone("alice");
    for (int n = 0; n < 40; n++) {
      alice.exchange(alice.request("MESSAGE").with("Subject", n + "é".repeat(10_000)));
    }

    TraceReport trace = lab.desk().traced("alice");
    assertThat(trace.messages().size() + trace.dropped()).isEqualTo(80);
    assertThat(
            trace.messages().stream()
                .mapToInt(message -> message.text().getBytes(UTF_8).length)
                .sum())
        .isLessThan(512 * 1024);
    assertThat(trace.messages()).anyMatch(message -> message.text().contains("Subject: 39é"));
  }

  @Test
  void oneDeviceIsDropped() throws IOException {
    lab.start(lab.settings());
    NatPhone bob = lab.phone("bob").registered();
    bob.complete(bob.request("REGISTER").replace(":9>", ":10>"));

    assertThat(lab.desk().dropDevice("alice", "sip:bob@127.0.0.1:10")).isZero();
    assertThat(lab.desk().dropDevice("bob", "sip:bob@127.0.0.1:10")).isEqualTo(1);
    assertThat(lab.desk().status().bindings()).isEqualTo(1);
  }
}
