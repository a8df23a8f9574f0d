package dev.proxychain.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.proxychain.RefusalReason;
import dev.proxychain.identity.internal.passport.Party;
import dev.proxychain.internal.sip.AccountIds;
import dev.proxychain.internal.support.ProxyStatus;
import dev.proxychain.proxy.reason.Reason;
import dev.proxychain.proxy.transport.TlsFiles;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ReasonsTest extends Hosting {
  @TempDir Path files;

  private EventLines startWithEvents(UnaryOperator<ProxyBuilder> more) throws Exception {
    var events = new EventLines(files.resolve("events"));
    start(settings -> more.apply(settings.events(events.file())));
    return events;
  }

  private double count(String reason) {
    return lab.metrics.get("proxychain.proxy.refusals").tag("reason", reason).counter().count();
  }

  @ParameterizedTest
  @EnumSource
  void eachOfTheAuthenticatorsReasonsIsOneOfOurs(RefusalReason reason) {
    assertThat(Reason.of(reason).name()).isEqualTo(reason.name());
  }

  @ParameterizedTest
  @EnumSource
  void manualHasEveryReason(Reason reason) {
    assertThat(Path.of("../docs/operations.md")).content().contains("`" + reason.label() + "`");
  }

  @Test
  void failedLoginsDifferForTheOperatorAndNotForTheSender() throws Exception {
    addUsers(ACME, "gone");
    admin("user disable gone --realm " + ACME);
    addUser(ACME, "office --source 192.0.2.0/24");
    EventLines events = startWithEvents(settings -> settings);

    List<String> answers =
        Stream.of(
                user("100", ACME).knowing("guess"),
                user("nobody", ACME),
                user("gone", ACME),
                user("office", ACME))
            .map(
                party ->
                    party
                        .complete(party.invite("101"))
                        .text()
                        .replaceAll("(?m)^(Via|From|To|Call-ID):.*$", ""))
            .toList();

    assertThat(answers)
        .containsOnly(answers.get(0))
        .first()
        .asString()
        .startsWith("SIP/2.0 403 Forbidden");
    assertThat(events.await("refused", 4))
        .extracting(
            event -> event.get("user") + "@" + event.get("realm") + " " + event.get("reason"))
        .containsExactly(
            "100@acme.example wrong_password",
            "nobody@acme.example unknown_user",
            "gone@acme.example account_disabled",
            "office@acme.example source_not_allowed");
    assertThat(Stream.of("wrong_password", "unknown_user", "account_disabled").map(this::count))
        .containsOnly(1.0);
  }

  @Test
  void refusalsAfterALoginNameTheAccountWhateverFromSays() throws Exception {
    EventLines events = startWithEvents(settings -> settings);
    Party pbx = user("pbx", ACME);

    pbx.callAs(PBX_NUMBER, "101");
    pbx.callAs(PBX_NUMBER, "100@" + GLOBEX);
    pbx.callAs(PBX_NUMBER, "x@elsewhere.example");
    pbx.callAs(PBX_NUMBER, "+442079460000");
    pbx.callAs("100", "101");

    assertThat(events.await("refused", 5))
        .extracting(
            event -> event.get("user") + " " + event.get("status") + " " + event.get("reason"))
        .containsExactly(
            "pbx 480 not_registered",
            "pbx 403 realm_not_allowed",
            "pbx 404 no_route",
            "pbx 480 no_route",
            "pbx 403 address_not_allowed");
  }

  @Test
  void credentialsForAnotherRealmAreReported() throws Exception {
    EventLines events = startWithEvents(settings -> settings);
    Party phone = user("100", ACME);
    String credentials =
        "Digest username=\"100\", realm=\"asterisk\", nonce=\"n\", uri=\"sip:x\", response=\"0a\"";

    assertThat(
            phone.exchange(phone.invite("101").with("Proxy-Authorization", credentials)).status())
        .isEqualTo(407);
    assertThat(events.await("refused"))
        .contains(entry("reason", "wrong_realm"), entry("user", "100"), entry("realm", ACME));
  }

  @Test
  void deskHasOneLineForAPhoneThatKeepsTryingAndNoneForAScannersNames() throws Exception {
    start();
    Party phone = user("100", ACME).knowing("guess");
    phone.call("101");
    phone.call("101");
    user("100", ACME).call("101");
    user("nobody", ACME).call("101");

    assertThat(lab.desk().refusals(AccountIds.of("100", ACME)))
        .extracting(report -> report.reason() + " " + report.count())
        .containsExactly("not_registered 1", "wrong_password 2");
    assertThat(lab.desk().refusals(AccountIds.of("nobody", ACME))).isEmpty();
    assertThat(lab.desk().status().minutes().stream().mapToInt(ProxyStatus.Minute::refusals).sum())
        .isEqualTo(4);
  }

  @Test
  void failedTlsHandshakesAreReportedWithoutWhatTheClientSent() throws Exception {
    TlsFiles tls = new TestAuthority().filesFor("sip.example.com", files, false);
    EventLines events = startWithEvents(settings -> settings.listen("tls://127.0.0.1:0").tls(tls));
    InetSocketAddress port = lab.lastListener();

    new Socket(port.getAddress(), port.getPort()).close();
    try (var plain = new Socket(port.getAddress(), port.getPort())) {
      plain.getOutputStream().write("REGISTER sip:example.com SIP/2.0\r\n\r\n".getBytes(UTF_8));
      assertThat(events.await("refused"))
          .contains(entry("detail", "the client does not speak TLS"));
    }
    try (var distrustful =
        (SSLSocket)
            SSLContext.getDefault()
                .getSocketFactory()
                .createSocket(port.getAddress(), port.getPort())) {
      assertThatThrownBy(distrustful::startHandshake).isInstanceOf(SSLException.class);
    }

    assertThat(events.await("refused", 2))
        .hasSize(2)
        .allSatisfy(
            event ->
                assertThat(event).contains(entry("reason", "tls_handshake"), entry("user", "")));
    assertThat(count("tls_handshake")).isEqualTo(2);
    assertThat(lab.desk().status().certificates())
        .singleElement()
        .matches(one -> one.expiresMillis() > System.currentTimeMillis());
  }

  @Test
  void refusedWebSocketIsReported() throws Exception {
    EventLines events = startWithEvents(settings -> settings.listen("ws://127.0.0.1:0"));
    try (var browser = new Socket(lab.lastListener().getAddress(), lab.lastListener().getPort())) {
      browser.getOutputStream().write("GET / HTTP/1.1\r\nHost: x\r\n\r\n".getBytes(UTF_8));

      assertThat(events.await("refused")).contains(entry("reason", "websocket_handshake"));
    }
  }
}
