package dev.proxychain.identity;

import dev.proxychain.Header;
import dev.proxychain.RequestView;
import dev.proxychain.identity.IdentityFailure.Kind;
import dev.proxychain.identity.Verification.Signed;
import dev.proxychain.identity.internal.assertion.Passports;
import dev.proxychain.identity.internal.passport.EmergencyUris;
import dev.proxychain.identity.internal.passport.Party;
import dev.proxychain.identity.internal.passport.PassportType;
import dev.proxychain.identity.internal.passport.Verstat;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.Syntax;
import dev.proxychain.internal.sip.Verstats;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What to do about a verdict: {@linkplain #refusal reject} the request, or pass it on with its
 * addresses {@linkplain #mark marked}. Immutable.
 *
 * <pre>{@code
 * Optional<IdentityFailure> refusal = IdentityPolicy.require().refusal(request, verdict);
 * }</pre>
 *
 * <p>{@link #rejectInvalid} stops no forger, who can leave the signature out.
 *
 * <p>An entry of the allow or deny list is a domain, which includes its subdomains, or {@code
 * spc:CODE} for the numbers that a service provider signs.
 */
public final class IdentityPolicy {
  private enum Strictness {
    REQUIRE,
    REJECT_INVALID,
    MARK_ONLY
  }

  private static final Pattern ENTRY =
      Pattern.compile("spc:\\S+|[a-z0-9_-]+(\\.[a-z0-9_-]+)*|\\[[0-9a-f:.]+]");

  private final Strictness strictness;
  private final @Nullable Set<String> allowed;
  private final Set<String> denied;
  private final EmergencyUris emergencies;
  private final @Nullable Set<String> priorityAuthorities;

  private IdentityPolicy(Strictness strictness) {
    this(strictness, null, Set.of(), EmergencyUris.STANDARD, null);
  }

  private IdentityPolicy(
      Strictness strictness,
      @Nullable Set<String> allowed,
      Set<String> denied,
      EmergencyUris emergencies,
      @Nullable Set<String> priorityAuthorities) {
    this.strictness = strictness;
    this.allowed = allowed;
    this.denied = denied;
    this.emergencies = emergencies;
    this.priorityAuthorities = priorityAuthorities;
  }

  /** Rejects every request that is not verified. */
  public static IdentityPolicy require() {
    return new IdentityPolicy(Strictness.REQUIRE);
  }

  /** Rejects a request whose signature fails, and passes one that has none. */
  public static IdentityPolicy rejectInvalid() {
    return new IdentityPolicy(Strictness.REJECT_INVALID);
  }

  /** Passes requests on whatever the verdict, and leaves the choice to the callee. */
  public static IdentityPolicy markOnly() {
    return new IdentityPolicy(Strictness.MARK_ONLY);
  }

  /** Passes only verified callers from this list. Whatever is not verified is then rejected too. */
  public IdentityPolicy allowOnly(Collection<String> signers) {
    return new IdentityPolicy(
        strictness, entries(signers), denied, emergencies, priorityAuthorities);
  }

  /** Rejects verified callers from this list, even if the allow list has them. */
  public IdentityPolicy deny(Collection<String> signers) {
    return new IdentityPolicy(
        strictness, allowed, entries(signers), emergencies, priorityAuthorities);
  }

  /** Adds to the emergency numbers, which are 911, 112 and {@code urn:service:sos}. */
  public IdentityPolicy emergencyNumbers(Collection<String> numbers) {
    return new IdentityPolicy(
        strictness, allowed, denied, emergencies.and(numbers), priorityAuthorities);
  }

  /**
   * Lets a request {@linkplain #keepsPriority keep its Resource-Priority} only if one of these has
   * signed it (RFC 8443). With an empty list any trusted signer may, and a request that carries no
   * {@code rph} is left alone.
   *
   * @param signers each as {@code spc:CODE}
   */
  public IdentityPolicy signedPriority(Collection<String> signers) {
    Set<String> codes = entries(signers);
    if (!codes.stream().allMatch(code -> code.startsWith("spc:"))) {
      throw new IllegalArgumentException("A signer of priorities is named as spc:CODE");
    }
    return new IdentityPolicy(strictness, allowed, denied, emergencies, codes);
  }

  /** The same as {@link #refusal(IdentityVerdict)}, but an emergency call always goes on. */
  public Optional<IdentityFailure> refusal(RequestView request, IdentityVerdict verdict) {
    return refusal(verdict).filter(refusal -> !emergencies.include(request.requestUri()));
  }

  /**
   * Returns the response that rejects the request, or nothing if it may go on. Of several signers,
   * one on the deny list is enough to reject it, and one on the allow list to pass it.
   */
  public Optional<IdentityFailure> refusal(IdentityVerdict verdict) {
    if (verdict instanceof VerifiedIdentity identity) {
      if (identity.signatures.stream().anyMatch(signed -> lists(denied, signed))) {
        return Optional.of(new IdentityFailure(Kind.BLOCKED, "The signer is on the deny list"));
      }
      return allowed == null
              || identity.signatures.stream().anyMatch(signed -> lists(allowed, signed))
          ? Optional.empty()
          : Optional.of(new IdentityFailure(Kind.BLOCKED, "The signer is not on the allow list"));
    }
    var failure = (IdentityFailure) verdict;
    boolean tolerated =
        switch (strictness) {
          case REQUIRE -> false;
          case REJECT_INVALID -> failure.isUnsigned();
          case MARK_ONLY -> true;
        };
    return tolerated && allowed == null ? Optional.empty() : Optional.of(failure);
  }

  /**
   * Returns the URI of From or P-Asserted-Identity with the verdict as its {@code verstat} (3GPP TS
   * 24.229), in place of any that it had. Under {@link #require} an RFC 4474 caller gets none,
   * since a changed From would break the signature for later verifiers.
   */
  public String mark(String uri, IdentityVerdict verdict) {
    if (verdict instanceof VerifiedIdentity identity) {
      if (strictness == Strictness.REQUIRE && identity.algorithm() != IdentityAlgorithm.ES256) {
        return Verstats.removeFrom(uri);
      }
      return (vouchesFor(identity, uri) ? Verstat.PASSED : Verstat.NONE).put(uri);
    }
    return verstatOf(verdict).put(uri);
  }

  /** Returns the {@code verstat} of the verified caller itself, such as TN-Validation-Passed. */
  public static String verstat(IdentityVerdict verdict) {
    return verstatOf(verdict).value();
  }

  private static Verstat verstatOf(IdentityVerdict verdict) {
    if (verdict instanceof VerifiedIdentity identity) {
      // A domain can name a user 911, or anything that looks like a number, so it validates none.
      return identity.telephoneNumber().isPresent()
              && identity.attestation().orElse(Attestation.A) == Attestation.A
          ? Verstat.PASSED
          : Verstat.NONE;
    }
    var failure = (IdentityFailure) verdict;
    return failure.isUnsigned() || failure.kind() == Kind.UNAVAILABLE
        ? Verstat.NONE
        : Verstat.FAILED;
  }

  /**
   * Returns what a request that goes on should say of the verdict: Attestation-Info and
   * Origination-Id (3GPP TS 24.229), and why a signature failed, in a Reason that belongs in its
   * responses too (RFC 9410). First remove any such headers that it came with.
   */
  public static List<Header> headers(IdentityVerdict verdict) {
    List<Header> headers = new ArrayList<>(2);
    if (verdict instanceof VerifiedIdentity identity) {
      identity
          .attestation()
          .ifPresent(level -> headers.add(new Header("Attestation-Info", level.name())));
      identity
          .originationId()
          .filter(Syntax::isToken)
          .ifPresent(id -> headers.add(new Header("Origination-Id", id)));
      if (identity.failedBeside != null) {
        headers.add(reason(identity.failedBeside.failure(), identity.failedBeside.signature()));
      }
    } else if (verstatOf(verdict) == Verstat.FAILED) {
      headers.add(reason((IdentityFailure) verdict, ""));
    }
    return headers;
  }

  /** {@code ppi} names the PASSporT in compact form, which gives none of its claims away. */
  private static Header reason(IdentityFailure failure, String signature) {
    return new Header(
        "Reason",
        "STIR;cause=%s;text=\"%s\"".formatted(failure.status(), failure.reason())
            + (signature.isEmpty() ? "" : ";ppi=\".." + signature + '"'));
  }

  /** Returns false if {@link #signedPriority} has the request lose its Resource-Priority. */
  public boolean keepsPriority(RequestView request, IdentityVerdict verdict) {
    Set<String> authorities = priorityAuthorities;
    List<String> asked = authorities == null ? List.of() : request.headers("Resource-Priority");
    if (authorities == null
        || asked.isEmpty()
        || emergencies.include(request.requestUri())
        || (authorities.isEmpty() && !Passports.include(request, PassportType.RPH))) {
      return true;
    }
    return verdict instanceof VerifiedIdentity identity
        && identity
            .prioritiesFrom(signed -> authorities.isEmpty() || lists(authorities, signed))
            .containsAll(List.of(Syntax.lowerCase(String.join(",", asked)).split("\\s*,\\s*", -1)));
  }

  /** Returns the URI with no {@code verstat}, for a request from an untrusted peer. */
  public static String withoutVerstat(String uri) {
    return Verstats.removeFrom(uri);
  }

  private static boolean vouchesFor(VerifiedIdentity identity, String uri) {
    if (verstatOf(identity) != Verstat.PASSED) {
      return false;
    }
    try {
      Party shown = Party.of(uri, identity.numberPlan);
      Party signed = Party.of(identity.address(), identity.numberPlan);
      return shown.digits() != null && shown.digits().equals(signed.digits());
    } catch (MalformedException e) {
      return false;
    }
  }

  private static boolean lists(Set<String> entries, Signed signed) {
    Party caller = signed.assertion().subject();
    String domain = caller.isNumber() ? "" : withoutFinalDot(caller.domain());
    while (!domain.isEmpty()) {
      if (entries.contains(domain)) {
        return true;
      }
      int dot = domain.indexOf('.');
      domain = dot < 0 ? "" : domain.substring(dot + 1);
    }
    return signed.signer().authority().providerCodes().stream()
        .anyMatch(code -> entries.contains("spc:" + Syntax.lowerCase(code)));
  }

  private static Set<String> entries(Collection<String> signers) {
    return signers.stream().map(IdentityPolicy::entry).collect(Collectors.toUnmodifiableSet());
  }

  private static String entry(String signer) {
    String entry = withoutFinalDot(Syntax.lowerCase(signer.trim()));
    if (!ENTRY.matcher(entry).matches()) {
      throw new IllegalArgumentException(
          "'" + signer + "' is neither a domain, such as example.com, nor spc:CODE");
    }
    return entry;
  }

  private static String withoutFinalDot(String domain) {
    return domain.endsWith(".") ? domain.substring(0, domain.length() - 1) : domain;
  }
}
