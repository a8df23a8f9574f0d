package dev.proxychain.proxy.service;

import dev.proxychain.identity.IdentityFailure;
import dev.proxychain.identity.IdentityHeaders;
import dev.proxychain.identity.IdentityVerdict;
import dev.proxychain.identity.SigningResult;
import dev.proxychain.proxy.identity.IdentityMetrics;
import dev.proxychain.proxy.locate.TrustList;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What HTTP and SIP share: who is served, the backlogs, and the counts of outcomes. */
final class ServiceState {
  final Roles.@Nullable Signing signing;
  final Roles.@Nullable Verifying verifying;
  // Apart, so that calls that wait for slow repositories leave signing alone.
  final Backlog toSign;
  final Backlog toVerify;
  final Counter strangers;
  volatile TrustList callers;
  volatile boolean draining;

  private final @Nullable TrustList vouchedFor;
  private final TrustList gateways;
  private final IdentityMetrics signings;
  private final IdentityMetrics verifications;

  ServiceState(Roles roles, List<String> trusted, int maxBacklog, MeterRegistry metrics) {
    this.signing = roles.signing();
    this.verifying = roles.verifying();
    this.callers = new TrustList(trusted);
    List<String> vouched = signing == null ? List.of() : signing.rules().vouchedPeers();
    this.vouchedFor = vouched.isEmpty() ? null : new TrustList(vouched);
    this.gateways = new TrustList(signing == null ? List.of() : signing.rules().gateways());
    this.toSign = new Backlog("signing", maxBacklog, metrics);
    this.toVerify = new Backlog("verification", maxBacklog, metrics);
    this.strangers = metrics.counter("proxychain.identity.strangers");
    this.signings = new IdentityMetrics(metrics, "signing");
    this.verifications = new IdentityMetrics(metrics, "verification");
  }

  boolean serves(InetAddress address, Set<String> names) {
    return callers.contains(address, names);
  }

  boolean signsFor(InetAddress address, Set<String> names) {
    return vouchedFor == null || vouchedFor.contains(address, names) || isGateway(address, names);
  }

  boolean isGateway(InetAddress address, Set<String> names) {
    return gateways.contains(address, names);
  }

  void countSigning(SigningResult result, InetSocketAddress source) {
    if (result instanceof IdentityFailure failure) {
      signings.failed(failure, source);
    } else {
      signings.count(result instanceof IdentityHeaders ? "signed" : "unsigned");
    }
  }

  void countVerification(IdentityVerdict verdict, InetSocketAddress source) {
    if (verdict instanceof IdentityFailure failure) {
      verifications.failed(failure, source);
    } else {
      verifications.count("verified");
    }
  }
}
