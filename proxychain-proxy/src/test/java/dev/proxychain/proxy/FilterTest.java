package dev.proxychain.proxy;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.proxy.forward.RequestFilter;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.routing.Admission;
import dev.proxychain.proxy.routing.RoutingDecision;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.Dialogs;
import dev.proxychain.testing.conformance.UdpPeer;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The step between admission and forwarding. */
class FilterTest {
  @RegisterExtension final Lab lab = new Lab();
  private final UdpPeer pbx = lab.peer();

  private NatPhone aliceBehind(RequestFilter filter) throws IOException {
    lab.start(lab.settings().upstream(Lab.url(pbx)).filter(filter));
    return lab.phone("alice");
  }

  private static void mark(SipRequest request, String value) {
    try {
      request.replace("X-Mark", value);
    } catch (MalformedException e) {
      throw new AssertionError(e);
    }
  }

  @Test
  void slowFilterDelaysOnlyItsOwnRequestAndItsCancel() throws IOException {
    var result = new CompletableFuture<Optional<RoutingDecision.Reply>>();
    NatPhone alice =
        aliceBehind(
            (request, admission) -> {
              mark(request, admission.user().username());
              return result;
            });
    TextRequest invite = alice.invite();
    alice.send(invite);
    alice.send(Dialogs.cancel(invite));
    Lab.flush(pbx, lab.address());
    assertThat(pbx.received(message -> message.status() == 0)).isEmpty();

    result.complete(Optional.empty());

    assertThat(pbx.take(message -> message.isCopyOf(invite)).header("X-Mark")).isEqualTo("alice");
    assertThat(alice.finalResponse(invite).status()).isEqualTo(487);
  }

  @Test
  void filterThatRefusesOrThrowsLetsNothingPass() throws IOException {
    NatPhone alice =
        aliceBehind(
            (request, admission) -> {
              if (request.method().equals("MESSAGE")) {
                throw new IllegalStateException("broken on purpose");
              }
              return completedFuture(
                  Optional.of(new RoutingDecision.Reply(428, "Use Identity Header")));
            });

    assertThat(alice.complete(alice.request("INVITE")).status()).isEqualTo(428);
    assertThat(alice.complete(alice.request("MESSAGE")).status()).isEqualTo(503);
    Lab.flush(pbx, lab.address());
    assertThat(pbx.received(message -> message.status() == 0)).isEmpty();
  }

  @Test
  void requestIsAmendedAndSentAgainOnlyOnce() throws IOException {
    NatPhone alice =
        aliceBehind(
            new RequestFilter() {
              @Override
              public CompletableFuture<Optional<RoutingDecision.Reply>> filter(
                  SipRequest request, Admission admission) {
                return RequestFilter.NONE.filter(request, admission);
              }

              @Override
              public CompletableFuture<Boolean> amendAfter(
                  int status, String reason, SipRequest request, Admission admission) {
                mark(request, "amended");
                return completedFuture(true);
              }
            });
    TextRequest invite = alice.invite();

    pbx.respond(pbx.take(message -> message.isCopyOf(invite)), 437);
    pbx.respond(pbx.take(message -> message.header("X-Mark").equals("amended")), 437);

    assertThat(alice.finalResponse(invite).status()).isEqualTo(437);
  }
}
