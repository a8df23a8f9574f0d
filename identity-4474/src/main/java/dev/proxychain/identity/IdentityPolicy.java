package dev.proxychain.identity;

import dev.proxychain.identity.IdentityFailure.Kind;
import dev.proxychain.identity.internal.passport.Party;
import dev.proxychain.identity.internal.passport.Verstat;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.Syntax;
import dev.proxychain.internal.sip.Verstats;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What to do about a verdict: {@linkplain #refusal reject} the request, or pass it on with its
 * addresses {@linkplain #mark marked}. Immutable.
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

  private IdentityPolicy(Strictness strictness, @Nullable Set<String> allowed, Set<String> denied) {
    this.strictness = strictness;
    this.allowed = allowed;
    this.denied = denied;
  }

  /** Rejects every request that is not verified. */
  public static IdentityPolicy require() {
    return new IdentityPolicy(Strictness.REQUIRE, null, Set.of());
  }

  /** Rejects a request whose signature fails, and passes one that has none. */
  public static IdentityPolicy rejectInvalid() {
    return new IdentityPolicy(Strictness.REJECT_INVALID, null, Set.of());
  }

  /** Passes requests on whatever the verdict, and leaves the choice to the callee. */
  public static IdentityPolicy markOnly() {
    return new IdentityPolicy(Strictness.MARK_ONLY, null, Set.of());
  }

  /** Passes only verified callers from this list. Whatever is not verified is then rejected too. */
  public IdentityPolicy allowOnly(Collection<String> signers) {
    return new IdentityPolicy(strictness, entries(signers), denied);
  }

  /** Rejects verified callers from this list, even if the allow list has them. */
  public IdentityPolicy deny(Collection<String> signers) {
    return new IdentityPolicy(strictness, allowed, entries(signers));
  }

  /** Returns the response that rejects the request, or nothing if it may go on. */
  public Optional<IdentityFailure> refusal(IdentityVerdict verdict) {
    if (verdict instanceof VerifiedIdentity identity) {
      if (lists(denied, identity)) {
        return Optional.of(new IdentityFailure(Kind.BLOCKED, "The signer is on the deny list"));
      }
      return allowed == null || lists(allowed, identity)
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
    var failure = (IdentityFailure) verdict;
    boolean unchecked = failure.isUnsigned() || failure.kind() == Kind.UNAVAILABLE;
    return (unchecked ? Verstat.NONE : Verstat.FAILED).put(uri);
  }

  /** Returns the URI with no {@code verstat}, for a request from an untrusted peer. */
  public static String withoutVerstat(String uri) {
    return Verstats.removeFrom(uri);
  }

  private static boolean vouchesFor(VerifiedIdentity identity, String uri) {
    // A domain can name a user 911, or anything that looks like a number, so it validates none.
    if (identity.telephoneNumber().isEmpty()
        || identity.attestation().orElse(Attestation.A) != Attestation.A) {
      return false;
    }
    try {
      Party shown = Party.of(uri, UnaryOperator.identity());
      Party signed = Party.of(identity.address(), UnaryOperator.identity());
      return shown.digits() != null && shown.digits().equals(signed.digits());
    } catch (MalformedException e) {
      return false;
    }
  }

  private static boolean lists(Set<String> entries, VerifiedIdentity identity) {
    String domain = withoutFinalDot(identity.domain().orElse(""));
    while (!domain.isEmpty()) {
      if (entries.contains(domain)) {
        return true;
      }
      int dot = domain.indexOf('.');
      domain = dot < 0 ? "" : domain.substring(dot + 1);
    }
    return identity.providerCodes().stream()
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
