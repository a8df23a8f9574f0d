package dev.proxychain.jainsip;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.AuthenticationListener;
import dev.proxychain.Authenticator;
import dev.proxychain.ClientAuthenticator;
import dev.proxychain.Header;
import dev.proxychain.Scheme;
import dev.proxychain.Verdict;
import dev.proxychain.jainsip.internal.Messages;
import dev.proxychain.jainsip.testing.RecordingListener;
import dev.proxychain.jainsip.testing.TestStack;
import dev.proxychain.testing.TestIssuer;
import dev.proxychain.testing.TextRequest;
import gov.nist.javax.sip.message.SIPRequest;
import gov.nist.javax.sip.message.SIPResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import javax.sip.Dialog;
import javax.sip.InvalidArgumentException;
import javax.sip.RequestEvent;
import javax.sip.ResponseEvent;
import javax.sip.ServerTransaction;
import javax.sip.SipException;
import javax.sip.message.Request;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Both plug-ins, each on a real stack. */
class EndToEndTest {
  private final TestIssuer issuer = new TestIssuer().user("alice", "secret");
  // By their text, since a retransmitted request gets the same Proxychain challenge again.
  private final Set<Verdict> challenges = ConcurrentHashMap.newKeySet();
  private final RecordingListener caller = new RecordingListener();
  private final RecordingListener callee = new Accepting();
  private String transport;
  private TestStack server;
  private TestStack phone;
  private AuthenticatingClient client;

  @AfterEach
  void stop() {
    server.close();
    phone.close();
  }

  @Test
  void aHundredRequestsOnOneChainCauseOneFetchAndOneChallenge() throws Exception {
    start("udp", Scheme.PROXYCHAIN, alice("secret", Scheme.PROXYCHAIN));

    for (int n = 0; n < 100; n++) {
      assertThat(status(request("MESSAGE"))).isEqualTo(200);
    }

    assertThat(callee.requests).hasSize(100);
    assertThat(issuer.fetches()).isEqualTo(1);
    assertThat(challenges).hasSize(1);
  }

  @Test
  void twoHundredRequestsInFlightAllComplete() throws Exception {
    start("tcp", Scheme.PROXYCHAIN, alice("secret", Scheme.PROXYCHAIN));

    for (int n = 0; n < 200; n++) {
      send(request("MESSAGE"));
    }

    for (int n = 0; n < 200; n++) {
      assertThat(caller.nextResponse().getResponse().getStatusCode()).isEqualTo(200);
    }
    assertThat(callee.requests).hasSize(200);
  }

  @ParameterizedTest
  @CsvSource({
    "udp, PROXYCHAIN, true, 1",
    "tcp, PROXYCHAIN, true, 1",
    "udp, PROXYCHAIN, false, 5",
    "tcp, DIGEST, false, 5",
    "udp, PROXYCHAIN_V1_MD5, true, 5"
  })
  void aWholeCall(String transport, Scheme scheme, boolean preemptive, int challenged)
      throws Exception {
    ClientAuthenticator.Builder alice = alice("secret", scheme);
    start(transport, scheme, preemptive ? alice : alice.withoutPreemptiveAnswers());

    Dialog dialog = invite(request("INVITE"));
    // Made together, so the dialog gives both the same CSeq.
    Request info = dialog.createRequest("INFO");
    Request secondInfo = dialog.createRequest("INFO");
    assertThat(status(info)).isEqualTo(200);
    assertThat(status(secondInfo)).isEqualTo(200);
    invite(dialog.createRequest("INVITE"));
    assertThat(status(dialog.createRequest("BYE"))).isEqualTo(200);

    List<String> seen = new ArrayList<>();
    for (RequestEvent event : callee.requests) {
      ServerGuard.user(event)
          .filter(user -> user.scheme() == scheme)
          .ifPresent(user -> seen.add(event.getRequest().getMethod()));
    }
    assertThat(seen).containsExactly("INVITE", "INFO", "INFO", "INVITE", "BYE");
    assertThat(challenges).hasSize(challenged);
  }

  @Test
  void aWrongPasswordGets403() throws Exception {
    start("tcp", Scheme.PROXYCHAIN, alice("wrong", Scheme.PROXYCHAIN));

    assertThat(status(request("INVITE"))).isEqualTo(403);
    assertThat(callee.requests).isEmpty();
  }

  private void start(String transport, Scheme scheme, ClientAuthenticator.Builder account)
      throws Exception {
    this.transport = transport;
    server = new TestStack(transport, TestStack.TUNED);
    phone = new TestStack(transport, Map.of());
    Authenticator authenticator =
        Authenticator.builder()
            .credentials(issuer)
            .schemes(scheme)
            .listener(
                new AuthenticationListener() {
                  @Override
                  public void onVerdict(Scheme used, Verdict verdict) {
                    if (verdict instanceof Verdict.Challenge) {
                      challenges.add(verdict);
                    }
                  }
                })
            .build();
    server.provider.addSipListener(ServerGuard.of(authenticator).protect(server.stack, callee));
    client = new AuthenticatingClient(account.build(), server.address);
    phone.provider.addSipListener(client.wrap(caller));
  }

  private static ClientAuthenticator.Builder alice(String password, Scheme scheme) {
    return ClientAuthenticator.builder("alice", "example.com").password(password).schemes(scheme);
  }

  private Request request(String method) throws Exception {
    return TestStack.parse(
        TextRequest.of(method, "alice", UUID.randomUUID().toString())
            .replace("5070", Integer.toString(phone.address.getPort()))
            .replace("2.0/UDP", "2.0/" + transport.toUpperCase(Locale.ROOT))
            .with("Route", serverAddress())
            .text());
  }

  private String serverAddress() {
    return "<sip:127.0.0.1:" + server.address.getPort() + ";lr;transport=" + transport + ">";
  }

  private void send(Request request) throws SipException {
    client.send(phone.provider.getNewClientTransaction(request));
  }

  private int status(Request request) throws Exception {
    send(request);
    return finalResponseTo(request).getResponse().getStatusCode();
  }

  private Dialog invite(Request invite) throws Exception {
    send(invite);
    ResponseEvent ok = finalResponseTo(invite);
    assertThat(ok.getResponse().getStatusCode()).isEqualTo(200);
    Request ack = client.createAck(ok);
    assertThat(ack.toString()).doesNotContain(": PC ");
    ok.getDialog().sendAck(ack);
    return ok.getDialog();
  }

  /** Skips the retransmissions of an earlier 200. */
  private ResponseEvent finalResponseTo(Request request) throws InterruptedException {
    long sequence = ((SIPRequest) request).getCSeq().getSeqNumber();
    while (true) {
      ResponseEvent event = caller.nextResponse();
      if (((SIPResponse) event.getResponse()).getCSeq().getSeqNumber() >= sequence) {
        return event;
      }
    }
  }

  private final class Accepting extends RecordingListener {
    @Override
    public void processRequest(RequestEvent event) {
      super.processRequest(event);
      SIPRequest request = (SIPRequest) event.getRequest();
      if (request.getMethod().equals("ACK")) {
        return;
      }
      SIPResponse ok = request.createResponse(200);
      ok.setToTag("callee");
      Messages.add(ok, new Header("Contact", serverAddress()));
      try {
        ServerTransaction known = event.getServerTransaction();
        (known == null ? server.provider.getNewServerTransaction(request) : known).sendResponse(ok);
      } catch (SipException | InvalidArgumentException e) {
        throw new IllegalStateException(e);
      }
    }
  }
}
