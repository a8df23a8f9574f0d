package dev.proxychain.identity;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.proxychain.RequestView;
import dev.proxychain.identity.IdentityFailure.Kind;
import dev.proxychain.identity.internal.assertion.Assertion;
import dev.proxychain.identity.internal.assertion.AssertionReader;
import dev.proxychain.identity.internal.assertion.ReplayTable;
import dev.proxychain.identity.internal.signature.Signatures;
import dev.proxychain.identity.internal.task.Pacer;
import dev.proxychain.identity.internal.task.Refusal;
import dev.proxychain.identity.internal.task.Workers;
import dev.proxychain.identity.internal.trust.Credential;
import dev.proxychain.identity.internal.trust.CredentialLoader;
import dev.proxychain.identity.internal.trust.Signers;
import dev.proxychain.identity.internal.trust.TrustSettings;
import java.net.URI;
import java.nio.file.Path;
import java.security.Provider;
import java.security.cert.X509CRL;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The verification service of RFC 4474 and RFC 8224. It reads both, so a caller need not choose.
 *
 * <pre>{@code
 * var verifier = IdentityVerifier.builder().trust(PemFiles.certificates(roots)).build();
 * verifier.verify(request).thenAccept(verdict -> ...);
 * }</pre>
 *
 * <p>It is thread-safe. Share one, since it remembers certificates and the requests it has seen.
 */
public final class IdentityVerifier implements AutoCloseable {
  private final AssertionReader reader;
  private final Signers signers;
  private final ReplayTable replays;
  private final boolean anyCertificateForNumbers;
  private final Clock clock;
  private final Workers workers;
  private final Pacer pacer;

  private IdentityVerifier(Builder b) {
    this.reader =
        new AssertionReader(
            EnumSet.copyOf(b.algorithms),
            b.dateWindow,
            b.passportWindow,
            b.numberPlan,
            b.assertedIdentity);
    this.workers = new Workers("identity-verifier", b.executor);
    this.signers =
        new Signers(
            b.trust,
            CertificateFetcher.asRepository(b.trust.source),
            b.providers,
            workers,
            b.clock);
    this.replays = new ReplayTable(b.replayCapacity, b.forkWindow);
    this.anyCertificateForNumbers = b.anyCertificateForNumbers;
    this.clock = b.clock;
    this.pacer = new Pacer(b.minimumResponseTime, workers);
  }

  /** Starts a verifier. It needs {@link Builder#trust} or {@link Builder#pin}. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * Checks every Identity header of a request; one good header is enough. It never blocks: the
   * request is read before this returns, and the result never completes exceptionally.
   */
  public CompletableFuture<IdentityVerdict> verify(RequestView request) {
    return pacer.pace(() -> verifyAll(request), Refusal::failureOf);
  }

  private CompletableFuture<IdentityVerdict> verifyAll(RequestView request) {
    try {
      List<String> values = AssertionReader.identityValues(request);
      CompletableFuture<IdentityVerdict> verdict = verifyOne(request, values.get(0));
      for (String value : values.subList(1, values.size())) {
        verdict = verdict.thenCombine(verifyOne(request, value), IdentityVerifier::decisive);
      }
      return verdict;
    } catch (Refusal | RuntimeException e) {
      return completedFuture(Refusal.failureOf(e));
    }
  }

  private CompletableFuture<IdentityVerdict> verifyOne(RequestView request, String value) {
    try {
      Assertion assertion = reader.read(request, value, clock.millis() / 1000);
      return signers
          .get(assertion.certificateUrl())
          .thenCompose(signer -> workers.<IdentityVerdict>submit(() -> check(assertion, signer)))
          .exceptionally(Refusal::failureOf);
    } catch (Refusal e) {
      return completedFuture(Refusal.failureOf(e));
    }
  }

  private VerifiedIdentity check(Assertion assertion, Credential signer) throws Refusal {
    long nowMillis = clock.millis();
    signers.requireUsable(signer, assertion.signedAt());
    boolean waived = anyCertificateForNumbers && assertion.caller().number() != null;
    if (!waived && !signer.authority().covers(assertion.caller(), assertion.algorithm())) {
      throw new Refusal(
          Kind.INVALID,
          assertion.caller().number() == null
              ? "The certificate does not cover the caller's domain"
              : "The certificate has no TNAuthList that covers the caller's number");
    }
    if (!signer.verify(assertion.algorithm(), assertion.input(), assertion.signature())) {
      throw new Refusal(Kind.INVALID, "The signature does not match the request");
    }
    // Last, so that only genuine requests take up room.
    if (replays.admit(assertion, nowMillis)) {
      signers.keep(assertion.certificateUrl());
    }
    return new VerifiedIdentity(assertion, signer);
  }

  private static IdentityVerdict decisive(IdentityVerdict first, IdentityVerdict second) {
    return weight(second) > weight(first) ? second : first;
  }

  /** A replay outweighs a good header, or two signatures would be good for two calls. */
  private static int weight(IdentityVerdict verdict) {
    if (!(verdict instanceof IdentityFailure failure)) {
      return 2;
    }
    return failure.kind() == Kind.REPLAYED ? 3 : failure.isUnsigned() ? 0 : 1;
  }

  /**
   * Replaces the {@linkplain Builder#revocationLists CRLs}, also for cached certificates. Under a
   * policy administrator it may wait for the fetch of an indirect CRL's signer.
   *
   * @throws IllegalArgumentException if that signer is not the policy administrator's
   */
  public void replaceRevocationLists(Collection<X509CRL> lists) {
    signers.replaceRevocationLists(lists);
  }

  /** Replaces the {@linkplain Builder#trust trust anchors}, also for cached certificates. */
  public void replaceTrust(Collection<X509Certificate> roots) {
    signers.replaceAnchors(roots);
  }

  /** Replaces the certificates of a verifier's {@link Builder#policyAdministrator}. */
  public void replacePolicyAdministrator(Collection<X509Certificate> certificates) {
    signers.replaceAdministrator(certificates);
  }

  /** Returns how the policy administrator's CA list and CRLs stand, to alert on. */
  public List<TrustListStatus> trustLists() {
    return signers.lists();
  }

  /** Fetches those lists ahead of their time. The result tells only that the attempt is over. */
  public CompletableFuture<Void> renewTrustLists() {
    return signers.renewLists();
  }

  /** Stops the verifier's own threads. Requests that still wait for a certificate get 503. */
  @Override
  public void close() {
    signers.close();
    workers.close();
  }

  /** The settings of a verifier. */
  public static final class Builder {
    private final TrustSettings trust = new TrustSettings();
    private Set<IdentityAlgorithm> algorithms = EnumSet.allOf(IdentityAlgorithm.class);
    private boolean anyCertificateForNumbers;
    private boolean assertedIdentity;
    private Duration dateWindow = Duration.ofHours(1);
    private Duration passportWindow = Duration.ofSeconds(60);
    private Duration forkWindow = Duration.ofSeconds(32);
    private int replayCapacity = 1 << 19;
    private Duration minimumResponseTime = Duration.ZERO;
    private UnaryOperator<String> numberPlan = UnaryOperator.identity();
    private List<Provider> providers = Signatures.defaultProviders();
    private Clock clock = Clock.systemUTC();
    private @Nullable Executor executor;

    private Builder() {}

    /** Adds trust anchors. The JVM's own are never used. */
    public Builder trust(Collection<X509Certificate> roots) {
      trust.anchors.addAll(roots);
      return this;
    }

    /**
     * Verifies as a SHAKEN network does: follows its policy administrator's indirect CRL, and
     * fetches only from an {@code x5u} that keeps SHAKEN's rules.
     *
     * @param certificates the STI-PA's root, and any of its signers that need not be fetched. They
     *     vouch for its lists, and for no caller
     */
    public Builder policyAdministrator(Collection<X509Certificate> certificates) {
      if (certificates.isEmpty()) {
        throw new IllegalArgumentException("Give at least the policy administrator's root");
      }
      trust.administrator.addAll(certificates);
      return this;
    }

    /** Trusts the roots in the policy administrator's signed CA list, at a web or file URL. */
    public Builder caList(URI source) {
      trust.caList = source;
      return this;
    }

    /** Keeps the last good copy of the policy administrator's lists here, for the next start. */
    public Builder keepListsIn(Path directory) {
      trust.listDirectory = directory;
      return this;
    }

    /** Uses this chain, leaf first, instead of fetching the URL. It must lead to an anchor. */
    public Builder preload(URI url, List<X509Certificate> chain) {
      if (chain.isEmpty()) {
        throw new IllegalArgumentException("The chain to preload has no certificate");
      }
      trust.known.put(url.toASCIIString(), new CredentialLoader.Known(List.copyOf(chain), false));
      return this;
    }

    /** Uses this certificate for the URL, with no anchor. Its names and dates still count. */
    public Builder pin(URI url, X509Certificate certificate) {
      trust.known.put(url.toASCIIString(), new CredentialLoader.Known(List.of(certificate), true));
      return this;
    }

    /** Sets where certificates come from. The default is a default {@link CertificateFetcher}. */
    public Builder certificates(CertificateSource source) {
      trust.source = source;
      return this;
    }

    /**
     * Adds CRLs, direct or indirect, which are believed as given; but under a policy administrator
     * an indirect one must bear its signature. Once one is past its next update, the certificates
     * that it concerns are refused.
     */
    public Builder revocationLists(Collection<X509CRL> lists) {
      trust.revocationLists.addAll(lists);
      return this;
    }

    /** Ignores the CRL distribution points in certificates, which otherwise must answer. */
    public Builder withoutFetchingRevocationLists() {
      trust.fetchRevocationLists = false;
      return this;
    }

    /** Accepts only these algorithms, instead of all. */
    public Builder algorithms(Collection<IdentityAlgorithm> accepted) {
      if (accepted.isEmpty()) {
        throw new IllegalArgumentException("Accept at least one algorithm");
      }
      this.algorithms = EnumSet.copyOf(accepted);
      return this;
    }

    /** Allows RSA from 1024 bits, curves from 160 bits, and certificates signed with SHA-1. */
    public Builder allowWeakKeys() {
      trust.allowWeakKeys = true;
      return this;
    }

    /** Lets every trusted certificate sign for every number, with or without a TNAuthList. */
    public Builder trustAnyCertificateForAnyNumber() {
      this.anyCertificateForNumbers = true;
      return this;
    }

    /** Takes a PASSporT's caller from P-Asserted-Identity if there is one, as carriers do. */
    public Builder preferAssertedIdentity() {
      this.assertedIdentity = true;
      return this;
    }

    /** Sets how far an RFC 4474 Date may be from now. The default is the RFC's one hour. */
    public Builder dateWindow(Duration window) {
      this.dateWindow = notNegative(window);
      return this;
    }

    /** Sets how far a PASSporT's {@code iat} may be from now. The default is 60 s. */
    public Builder passportWindow(Duration window) {
      this.passportWindow = notNegative(window);
      return this;
    }

    /** Sets how long a request may come again, retransmitted or forked. The default is 32 s. */
    public Builder forkWindow(Duration window) {
      this.forkWindow = notNegative(window);
      return this;
    }

    /**
     * Sets how many requests are remembered, at 32 bytes each. The default is 524,288. Requests
     * older than those that had to be forgotten count as stale.
     */
    public Builder replayCapacity(int requests) {
      if (requests < 1 || requests > 1 << 28) {
        throw new IllegalArgumentException("The replay capacity must be from 1 to 268,435,456");
      }
      this.replayCapacity = requests;
      return this;
    }

    /**
     * Sets how long certificates and failures are cached. The defaults are 1 hour and 30 s. Under a
     * policy administrator the first is a day, and Cache-Control can extend it.
     */
    public Builder cacheTimes(Duration certificates, Duration failures) {
      trust.cacheTime = notNegative(certificates);
      trust.failureCacheTime = notNegative(failures);
      return this;
    }

    /**
     * Holds every verdict back for this long, so that a quick one does not reveal a cached
     * certificate and with it who has called. It hides only the fetches that take less time.
     */
    public Builder minimumResponseTime(Duration time) {
      this.minimumResponseTime = notNegative(time);
      return this;
    }

    /** Sets how the digits of a number with no plus sign become E.164. By default they stay. */
    public Builder numberPlan(UnaryOperator<String> toE164) {
      this.numberPlan = toE164;
      return this;
    }

    /** Verifies with the first of these that takes the key. The default is Bouncy Castle. */
    public Builder providers(Provider... inOrderOfPreference) {
      this.providers = List.of(inOrderOfPreference);
      return this;
    }

    /** Works there instead of on a thread per core with a queue of 1,024. It should be bounded. */
    public Builder executor(Executor executor) {
      this.executor = executor;
      return this;
    }

    /** Sets the clock, for tests and for judging recorded requests. */
    public Builder clock(Clock clock) {
      this.clock = clock;
      return this;
    }

    /** Builds the verifier. */
    public IdentityVerifier build() {
      trust.requireComplete();
      return new IdentityVerifier(this);
    }

    private static Duration notNegative(Duration duration) {
      if (duration.isNegative()) {
        throw new IllegalArgumentException("A negative time makes no sense here: " + duration);
      }
      return duration;
    }
  }
}
