package dev.proxychain.proxy.identity;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.proxychain.AuthenticatedUser;
import dev.proxychain.Header;
import dev.proxychain.identity.IdentityFailure;
import dev.proxychain.identity.IdentityHeaders;
import dev.proxychain.identity.IdentitySigner;
import dev.proxychain.identity.SigningResult;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.table.RecentMap;
import dev.proxychain.proxy.forward.RequestFilter;
import dev.proxychain.proxy.locate.TrustList;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.routing.Admission;
import dev.proxychain.proxy.routing.RoutingDecision;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Signs the requests that our own users send outside a dialog. */
public final class SigningFilter implements RequestFilter {
  // A refusal comes within a round trip or a certificate fetch, so few need to be remembered.
  private static final int MAX_REMEMBERED = 8192;
  private static final Logger log = LoggerFactory.getLogger(SigningFilter.class);

  /** A signature that has been sent. All the forks of its request share the second one. */
  private static final class Sent {
    final Admission admission;
    private final IdentityHeaders first;
    private @Nullable CompletableFuture<SigningResult> second;
    private int secondAnswers;

    Sent(Admission admission, IdentityHeaders first) {
      this.admission = admission;
      this.first = first;
    }

    synchronized @Nullable CompletableFuture<SigningResult> after(int status, String reason) {
      if (second == null) {
        second = first.signAgainAfter(status, reason).orElse(null);
        secondAnswers = status;
      }
      return status == secondAnswers ? second : null;
    }
  }

  private final IdentitySigner signer;
  private final TrustList vouchedPeers;
  private final IdentityMetrics outcomes;
  private final RecentMap<String, Sent> sentByIdentity = new RecentMap<>(MAX_REMEMBERED);

  /**
   * Creates a filter. The signer stays the caller's to close.
   *
   * @param vouchedPeers networks or TLS names, among the trusted peers, whose From is signed too
   */
  public SigningFilter(IdentitySigner signer, List<String> vouchedPeers, MeterRegistry metrics) {
    this.signer = signer;
    this.vouchedPeers = new TrustList(vouchedPeers);
    this.outcomes = new IdentityMetrics(metrics, "signing");
  }

  public boolean signsFor(Admission admission) {
    return admission.user() != null
        || (admission.trusted() && vouchedPeers.contains(admission.sender()));
  }

  @Override
  public CompletableFuture<Optional<RoutingDecision.Reply>> filter(
      SipRequest request, Admission admission) {
    if (!signsFor(admission) || !IdentityMetrics.concerns(request, admission)) {
      return completedFuture(Optional.empty());
    }
    AuthenticatedUser user = admission.user();
    return (user != null ? signer.sign(request, user) : signer.signWithoutAuthentication(request))
        .thenApply(result -> act(request, admission, result));
  }

  private Optional<RoutingDecision.Reply> act(
      SipRequest request, Admission admission, SigningResult result) {
    if (result instanceof IdentityFailure failure) {
      outcomes.failed(failure, admission);
      return IdentityMetrics.reply(failure);
    }
    if (result instanceof IdentityHeaders signed) {
      put(signed, request);
      if (signed.canSignAgain()) {
        sentByIdentity.put(request.headers("Identity").get(0), new Sent(admission, signed));
      }
      outcomes.count("signed");
    } else {
      log.debug("Forwarding a request as it is: {}", result);
      outcomes.count("unsigned");
    }
    return Optional.empty();
  }

  @Override
  public CompletableFuture<Boolean> amendAfter(
      int status, String reason, SipRequest request, Admission admission) {
    List<String> identities = request.headers("Identity");
    Sent sent = identities.isEmpty() ? null : sentByIdentity.get(identities.get(0));
    // Whoever pastes one of our signatures into a request must not get another for it.
    var second =
        sent == null || !sent.admission.equals(admission) ? null : sent.after(status, reason);
    if (second == null) {
      return completedFuture(false);
    }
    return second.thenApply(
        result -> {
          if (!(result instanceof IdentityHeaders signed)) {
            return false;
          }
          request.removeIf("Identity", identities.get(0)::equals);
          put(signed, request);
          outcomes.count("signed_again");
          return true;
        });
  }

  /** Ours goes ahead of any other Identity header, which is how it is found again. */
  private static void put(IdentityHeaders signed, SipRequest request) {
    try {
      for (Header header : signed.headers()) {
        if (!header.name().equals("Identity")) {
          request.remove(header.name());
        }
        request.prepend(header.name(), header.value());
      }
    } catch (MalformedException e) {
      throw new IllegalStateException("A request cannot hold a header that the signer wrote", e);
    }
  }
}
