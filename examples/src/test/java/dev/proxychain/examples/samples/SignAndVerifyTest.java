package dev.proxychain.examples.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.Scheme;
import dev.proxychain.identity.IdentityHeaders;
import dev.proxychain.identity.internal.trust.TestAuthority;
import dev.proxychain.jainsip.ServerGuard;
import dev.proxychain.jainsip.testing.RecordingListener;
import dev.proxychain.jainsip.testing.TestStack;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.Caller;
import dev.proxychain.testing.conformance.UdpPeer;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.sip.RequestEvent;
import javax.sip.message.Request;
import org.junit.jupiter.api.Test;

class SignAndVerifyTest {
  private static final URI URL = URI.create("https://example.com/identity.pem");

  private final TestAuthority root = TestAuthority.root("Root", Instant.now());
  private final TestAuthority domain =
      root.issue("example.com", TestAuthority.keyPair("P-256"), Instant.now());

  @Test
  void whatOneSampleSignsPassesTheOtherUnlessItIsAltered() throws Exception {
    try (var peer = new UdpPeer();
        var far = new TestStack("udp", Map.of(TestStack.DIALOGS, "off"))) {
      var listener = new RecordingListener();
      far.provider.addSipListener(listener);
      TextRequest genuine = signedInvite(peer);
      TextRequest forged =
          UdpPeer.withNewBranch(genuine.replace("From: <sip:alice", "From: <sip:eve"));
      List<Request> forwarded = new ArrayList<>();

      for (TextRequest request : List.of(forged, genuine)) {
        peer.send(request.text(), far.address);
        var transaction = far.provider.getNewServerTransaction(listener.nextRequest().getRequest());
        SignAndVerify.verify(
            root.certificate(), URL, domain.chain(), transaction, Runnable::run, forwarded::add);
      }

      assertThat(peer.finalResponse(forged, far.address).status()).isEqualTo(438);
      assertThat(forwarded).singleElement().asString().contains("From: <sip:alice");
    }
  }

  private TextRequest signedInvite(UdpPeer peer) throws Exception {
    try (var near = new TestStack("udp", Map.of())) {
      var listener = new RecordingListener();
      var guard = ServerGuard.of(OwnUserStore.authenticator(Map.of("alice", "secret")));
      near.provider.addSipListener(guard.protect(near.stack, listener));
      var alice = new Caller(peer, near.address, "alice", "secret", Scheme.PROXYCHAIN);
      peer.send(alice.answered(alice.request("INVITE")).text(), near.address);
      RequestEvent event = listener.nextRequest();
      Request outgoing = (Request) event.getRequest().clone();

      assertThat(SignAndVerify.sign(domain.key(), URL, event, outgoing))
          .isInstanceOf(IdentityHeaders.class);
      return new TextRequest(outgoing.toString());
    }
  }
}
