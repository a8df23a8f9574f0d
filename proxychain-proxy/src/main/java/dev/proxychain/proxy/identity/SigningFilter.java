package dev.proxychain.proxy.identity;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.proxychain.AuthenticatedUser;
import dev.proxychain.Header;
import dev.proxychain.identity.Attestation;
import dev.proxychain.identity.IdentityFailure;
import dev.proxychain.identity.IdentityHeaders;
import dev.proxychain.identity.IdentitySigner;
import dev.proxychain.identity.Origination;
import dev.proxychain.identity.SigningResult;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.internal.table.RecentMap;
import dev.proxychain.proxy.forward.RequestFilter;
import dev.proxychain.proxy.locate.Target;
import dev.proxychain.proxy.locate.TrustList;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.routing.Admission;
import dev.proxychain.proxy.routing.RoutingDecision;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Signs the requests that our own users send outside a dialog, and the diversions that we make. */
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

  /**
   * What the operator has chosen.
   *
   * @param vouchedPeers networks or TLS names, among the trusted peers, whose callers are signed
   *     too
   * @param gateways the same, but signed with {@code atGateway}
   * @param unsignedOnFailure whether a request that cannot be signed goes on all the same
   */
  public record Settings(
      List<String> vouchedPeers,
      List<String> gateways,
      Supplier<Origination> atGateway,
      boolean unsignedOnFailure,
      EmergencyCalls emergencies) {}

  private final IdentitySigner signer;
  private final Settings settings;
  private final TrustList vouchedPeers;
  private final TrustList gateways;
  private final IdentityMetrics outcomes;
  private final RecentMap<String, Sent> sentByIdentity = new RecentMap<>(MAX_REMEMBERED);

  /** Creates a filter. The signer stays the caller's to close. */
  public SigningFilter(IdentitySigner signer, Settings settings, MeterRegistry metrics) {
    this.signer = signer;
    this.settings = settings;
    this.vouchedPeers = new TrustList(settings.vouchedPeers());
    this.gateways = new TrustList(settings.gateways());
    this.outcomes = new IdentityMetrics(metrics, "signing");
  }

  /** The same with no gateways, refusing what it cannot sign. */
  public SigningFilter(IdentitySigner signer, List<String> vouchedPeers, MeterRegistry metrics) {
    this(
        signer,
        new Settings(
            vouchedPeers,
            List.of(),
            () -> Origination.of(Attestation.C),
            false,
            EmergencyCalls.STANDARD),
        metrics);
  }

  public boolean signsFor(Admission admission) {
    return admission.user() != null
        || (admission.trusted()
            && (vouchedPeers.contains(admission.sender())
                || gateways.contains(admission.sender())));
  }

  @Override
  public boolean mustPass(SipRequest request, Admission admission) {
    return settings.emergencies().include(request, admission);
  }

  @Override
  public CompletableFuture<Optional<RoutingDecision.Reply>> filter(
      SipRequest request, Admission admission) {
    if (!IdentityMetrics.concerns(request, admission)) {
      return completedFuture(Optional.empty());
    }
    if (!signsFor(admission)) {
      return signRetargeting(request, admission);
    }
    return sign(request, admission)
        .thenCompose(
            result -> {
              Optional<RoutingDecision.Reply> refusal = act(request, admission, result);
              return refusal.isPresent()
                  ? completedFuture(refusal)
                  : signRetargeting(request, admission);
            });
  }

  private CompletableFuture<SigningResult> sign(SipRequest request, Admission admission) {
    AuthenticatedUser user = admission.user();
    if (user != null) {
      return signer.sign(request, user);
    }
    return gateways.contains(admission.sender())
        ? signer.signWithoutAuthentication(request, settings.atGateway().get())
        : signer.signWithoutAuthentication(request);
  }

  /** Adds a div if we send a signed call to another number. Without one it goes on all the same. */
  private CompletableFuture<Optional<RoutingDecision.Reply>> signRetargeting(
      SipRequest request, Admission admission) {
    String target = admission.targets().get(0).requestUri();
    if (target.equals(request.requestUri())
        || request.headers("Identity").isEmpty()
        || !isOneNumber(admission.targets())) {
      return completedFuture(Optional.empty());
    }
    return signer
        .signDiversion(request, target)
        .thenApply(
            result -> {
              if (result instanceof IdentityHeaders signed) {
                put(signed, request);
                outcomes.count("diverted");
              } else if (result instanceof IdentityFailure failure) {
                outcomes.failed(failure, admission);
              }
              return Optional.empty();
            });
  }

  /** All branches carry the same headers, and one callee must not learn another's number. */
  private static boolean isOneNumber(List<Target> targets) {
    try {
      String number = SipUri.parse(targets.get(0).requestUri()).dialled();
      for (Target target : targets.subList(1, targets.size())) {
        if (!SipUri.parse(target.requestUri()).dialled().equals(number)) {
          return false;
        }
      }
      return !number.isEmpty();
    } catch (MalformedException e) {
      return false;
    }
  }

  private Optional<RoutingDecision.Reply> act(
      SipRequest request, Admission admission, SigningResult result) {
    if (result instanceof IdentityFailure failure) {
      outcomes.failed(failure, admission);
      return settings.unsignedOnFailure() || mustPass(request, admission)
          ? Optional.empty()
          : IdentityMetrics.reply(failure);
    }
    if (result instanceof IdentityHeaders signed) {
      put(signed, request);
      if (signed.canSignAgain()) {
        sentByIdentity.put(signed.identity(), new Sent(admission, signed));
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
    String first =
        request.headers("Identity").stream()
            .filter(identity -> sentByIdentity.get(identity) != null)
            .findFirst()
            .orElse("");
    Sent sent = sentByIdentity.get(first);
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
          request.removeIf("Identity", first::equals);
          put(signed, request);
          outcomes.count("signed_again");
          return true;
        });
  }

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
