package dev.proxychain.examples.identity;

import dev.proxychain.identity.IdentityAlgorithm;
import dev.proxychain.identity.IdentityPolicy;
import dev.proxychain.identity.IdentityVerifier;
import dev.proxychain.proxy.identity.VerifyingFilter;
import dev.proxychain.proxy.service.Roles;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of {@code run} that make it verify. */
final class VerifyingOptions {
  @Option(
      names = "--identity-verify",
      paramLabel = "MODE",
      description =
          "Verify other domains' requests. require: reject all but the verified; reject: only bad"
              + " signatures; verstat: pass all on, marked.")
  private @Nullable String mode;

  @Mixin private final TrustOptions trust = new TrustOptions();

  @Option(
      names = "--identity-accept",
      paramLabel = "ALG",
      split = ",",
      converter = AlgorithmName.class,
      description = "Accept only these algorithms. Default: all.")
  private List<IdentityAlgorithm> algorithms = new ArrayList<>();

  @Option(
      names = "--identity-allow",
      paramLabel = "DOMAIN",
      split = ",",
      description = "Pass only verified callers of these domains, or of spc:CODE.")
  private List<String> allowed = new ArrayList<>();

  @Option(
      names = "--identity-deny",
      paramLabel = "DOMAIN",
      split = ",",
      description = "Reject verified callers of these domains, or of spc:CODE.")
  private List<String> denied = new ArrayList<>();

  @Option(
      names = "--identity-prefer-pai",
      description = "Match a PASSporT with a trusted peer's P-Asserted-Identity.")
  private boolean preferAssertedIdentity;

  @Option(
      names = "--identity-shaken-rules",
      description = "Judge calls as carriers do. --identity-pa-trust implies it.")
  private boolean shakenRules;

  @Option(
      names = "--identity-priority-from",
      paramLabel = "spc:CODE",
      split = ",",
      description = "Remove Resource-Priority unless one of these has signed it.")
  private List<String> priorityAuthorities = new ArrayList<>();

  @Option(
      names = "--identity-signed-names",
      description = "Show the name that a validated caller's signer has signed.")
  private boolean signedNames;

  /** Returns null if the proxy is not to verify. */
  @Nullable VerifyingFilter start(IdentityOptions shared, IdentityMaintenance maintenance)
      throws IOException, GeneralSecurityException {
    if (mode == null) {
      // Otherwise a list would seem to be in force while nothing is verified.
      if (isAnyGiven()) {
        throw new IllegalArgumentException("The options for verifying need --identity-verify MODE");
      }
      return null;
    }
    IdentityPolicy policy = policy(mode);
    return new VerifyingFilter(
        trust.start(verifier(shared), maintenance),
        policy,
        signedNames,
        shared.emergencies(),
        maintenance.metrics);
  }

  /** The same for {@code identity serve}, which only reports unless it is given a mode. */
  Roles.@Nullable Verifying role(IdentityOptions shared, IdentityMaintenance maintenance)
      throws IOException, GeneralSecurityException {
    if (signedNames || !priorityAuthorities.isEmpty()) {
      throw new IllegalArgumentException(
          "--identity-signed-names and --identity-priority-from are only for run");
    }
    if (mode == null && !isAnyGiven()) {
      return null;
    }
    IdentityPolicy policy = policy(mode == null ? "verstat" : mode);
    IdentityVerifier.Builder settings = verifier(shared);
    if (!shared.usesProvidersOfJvm()) {
      settings.executor(Runnable::run);
    }
    return new Roles.Verifying(trust.start(settings, maintenance), policy, shared.emergencies());
  }

  private boolean isAnyGiven() {
    return trust.isGiven()
        || shakenRules
        || signedNames
        || !priorityAuthorities.isEmpty()
        || !algorithms.isEmpty()
        || !allowed.isEmpty()
        || !denied.isEmpty();
  }

  private IdentityPolicy policy(String name) {
    IdentityPolicy policy =
        switch (name) {
          case "require" -> IdentityPolicy.require();
          case "reject" -> IdentityPolicy.rejectInvalid();
          case "verstat" -> IdentityPolicy.markOnly();
          default ->
              throw new IllegalArgumentException(
                  "--identity-verify takes require, reject or verstat");
        };
    if (shakenRules || trust.hasAdministrator() || !priorityAuthorities.isEmpty()) {
      policy = policy.signedPriority(priorityAuthorities);
    }
    return (allowed.isEmpty() ? policy : policy.allowOnly(allowed)).deny(denied);
  }

  private IdentityVerifier.Builder verifier(IdentityOptions shared) {
    var verifier =
        IdentityVerifier.builder().providers(shared.providers()).numberPlan(shared.numberPlan());
    if (shakenRules) {
      verifier.shakenRules();
    }
    if (!algorithms.isEmpty()) {
      verifier.algorithms(algorithms);
    }
    if (preferAssertedIdentity) {
      verifier.preferAssertedIdentity();
    }
    return shared.allowsWeakKeys() ? verifier.allowWeakKeys() : verifier;
  }
}
