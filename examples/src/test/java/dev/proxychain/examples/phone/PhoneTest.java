package dev.proxychain.examples.phone;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.proxychain.ClientAuthenticator;
import dev.proxychain.Scheme;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.Dialogs;
import dev.proxychain.testing.conformance.UdpPeer;
import dev.proxychain.testing.conformance.WireMessage;
import java.text.ParseException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A phone against a proxy whose every message the test writes. */
class PhoneTest {
  private final UdpPeer proxy = new UdpPeer();
  private final CompletableFuture<Call> incoming = new CompletableFuture<>();
  private Phone phone;

  @BeforeEach
  void start() throws Exception {
    ClientAuthenticator alice =
        ClientAuthenticator.builder("alice", "example.com")
            .password("secret")
            .schemes(Scheme.DIGEST)
            .build();
    phone =
        Phone.builder("alice", alice, new ProxyAddress("udp", proxy.address()))
            .answering(incoming::complete)
            .start();
  }

  @AfterEach
  void stop() {
    phone.close();
    proxy.close();
  }

  @Test
  void aRefreshCountsOnFromTheRetry() throws Exception {
    CompletableFuture<Outcome> first = phone.register(Duration.ofSeconds(60));
    proxy.respond(take("1 REGISTER"), 401, "WWW-Authenticate: Digest realm=example.com, nonce=n");
    WireMessage retry = take("2 REGISTER");
    proxy.respond(retry, 200, "Contact: " + retry.header("Contact") + ";expires=45");
    assertThat(phone.granted(first.get(30, SECONDS), Duration.ZERO)).hasSeconds(45);

    var unused = phone.register(Duration.ZERO);

    assertThat(take("3 REGISTER").header("Call-ID")).isEqualTo(retry.header("Call-ID"));
  }

  @Test
  void aCallIsAcknowledgedAndHungUp() throws Exception {
    Call call = phone.call("bob");
    WireMessage invite = take("1 INVITE");
    assertThat(invite.text()).startsWith("INVITE sip:bob@example.com ").contains("a=inactive");

    proxy.respond(invite, 200);
    take("1 ACK");
    assertThat(call.setUp().get(30, SECONDS).succeeded()).isTrue();
    CompletableFuture<Outcome> bye = call.hangUp();
    proxy.respond(take("2 BYE"), 200);

    assertThat(bye.get(30, SECONDS).succeeded()).isTrue();
    assertThat(call.ended()).isDone();
  }

  @Test
  void aRingingCallIsCancelled() throws Exception {
    Call call = phone.call("bob");
    WireMessage invite = take("1 INVITE");
    proxy.respond(invite, 180);

    call.cancel();
    proxy.respond(take("1 CANCEL"), 200);
    proxy.respond(invite, 487);

    assertThat(call.setUp().get(30, SECONDS).status()).isEqualTo(487);
  }

  @Test
  void aCallIsAnsweredAndEndedByTheCaller() throws Exception {
    TextRequest invite = proxy.request("INVITE", "carol");

    WireMessage ok = proxy.exchange(invite, phone.address());
    proxy.send(Dialogs.fromCaller("ACK", 1, invite, ok).text(), phone.address());
    Call call = incoming.get(30, SECONDS);
    assertThat(call.setUp().get(30, SECONDS).status()).isEqualTo(200);
    WireMessage bye = proxy.exchange(Dialogs.fromCaller("BYE", 2, invite, ok), phone.address());

    assertThat(bye.status()).isEqualTo(200);
    assertThat(call.caller()).isEqualTo("sip:carol@example.com");
    assertThat(call.ended()).succeedsWithin(UdpPeer.PATIENCE);
  }

  @Test
  void aTargetCannotAddAHeader() {
    assertThatExceptionOfType(ParseException.class)
        .isThrownBy(() -> phone.call("sip:bob@example.com>\r\nSubject: <x"));
  }

  private WireMessage take(String cseq) {
    return proxy.take(message -> message.header("CSeq").equals(cseq));
  }
}
