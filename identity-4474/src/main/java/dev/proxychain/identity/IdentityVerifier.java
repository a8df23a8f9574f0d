package dev.proxychain.identity;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.proxychain.RequestView;
import dev.proxychain.identity.IdentityFailure.Kind;
import dev.proxychain.identity.internal.assertion.Assertion;
import dev.proxychain.identity.internal.assertion.AssertionReader;
import dev.proxychain.identity.internal.assertion.Destination;
import dev.proxychain.identity.internal.assertion.Passports;
import dev.proxychain.identity.internal.assertion.ReplayTable;
import dev.proxychain.identity.internal.passport.Party;
import dev.proxychain.identity.internal.passport.PassportType;
import dev.proxychain.identity.internal.signature.Signatures;
import dev.proxychain.identity.internal.task.Pacer;
import dev.proxychain.identity.internal.task.Refusal;
import dev.proxychain.identity.internal.task.Workers;
import dev.proxychain.identity.internal.trust.Credential;
import dev.proxychain.identity.internal.trust.CredentialLoader;
import dev.proxychain.identity.internal.trust.Signers;
import dev.proxychain.identity.internal.trust.TrustSettings;
import dev.proxychain.internal.sip.MalformedException;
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
            b.assertedIdentity,
            b.shakenRules);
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
   * Checks every Identity header of a request; one good header is enough, and their order does not
   * matter. It never blocks: the request is read before this returns, and the result never
   * completes exceptionally.
   */
  public CompletableFuture<IdentityVerdict> verify(RequestView request) {
    return paced(
        () -> {
          List<String> values = Passports.values(request);
          Verification verification =
              read(values, (value, now) -> reader.read(request, value, now));
          Destination destination =
              verification.hasPassport()
                  ? reader.destinationOf(request, values.size() > 1)
                  : new Destination(List.of(), null, false, reader.numberPlan());
          return verification.run(
              destination, this::check, (original, way) -> spend(original, way, destination));
        });
  }

  /**
   * Checks the PASSporTs of a call with no SIP message, and so with no check of replays or {@code
   * mky}. A party is a telephone number or a URI.
   *
   * @param callees where the call goes now, after any diversions
   * @param identities the values of its Identity headers, with their parameters
   */
  public CompletableFuture<IdentityVerdict> verify(
      String caller, List<String> callees, List<String> identities) {
    return paced(
        () -> {
          Party from = Party.named(caller, reader.numberPlan());
          List<Party> to = Party.named(callees, reader.numberPlan());
          return read(identities, (value, now) -> reader.read(from, value.strip(), now))
              .run(
                  new Destination(to, null, false, reader.numberPlan()),
                  this::check,
                  this::keepCertificates);
        });
  }

  private interface Steps {
    CompletableFuture<IdentityVerdict> start() throws MalformedException, Refusal;
  }

  private interface Reading {
    Assertion read(String value, long now) throws Refusal;
  }

  private CompletableFuture<IdentityVerdict> paced(Steps steps) {
    return pacer.pace(
        () -> {
          try {
            return steps.start();
          } catch (MalformedException e) {
            return completedFuture(new IdentityFailure(Kind.INVALID, e.problem()));
          } catch (Refusal | RuntimeException e) {
            return completedFuture(Refusal.failureOf(e));
          }
        },
        Refusal::failureOf);
  }

  private Verification read(List<String> values, Reading reading) throws Refusal {
    if (values.isEmpty()) {
      throw new Refusal(Kind.MISSING, "The request has no Identity header");
    }
    if (values.size() > Passports.MAX) {
      throw new Refusal(Kind.INVALID, "More than " + Passports.MAX + " Identity headers");
    }
    var verification = new Verification();
    for (String value : values) {
      try {
        verification.add(reading.read(value, clock.millis() / 1000));
      } catch (Refusal e) {
        verification.add(e, value);
      }
    }
    return verification;
  }

  private CompletableFuture<Credential> check(Assertion assertion) {
    return signers
        .get(assertion.certificateUrl())
        .thenCompose(signer -> workers.submit(() -> check(assertion, signer)));
  }

  private Credential check(Assertion assertion, Credential signer) throws Refusal {
    signers.requireUsable(signer, assertion.signedAt());
    Party subject = assertion.subject();
    // No certificate says who may grant a priority, so that is left to the policy.
    boolean waived =
        assertion.is(PassportType.RPH) || (anyCertificateForNumbers && subject.number() != null);
    if (!waived && !signer.authority().covers(subject, assertion.algorithm())) {
      String whose = assertion.is(PassportType.DIV) ? "diverting party's" : "caller's";
      throw new Refusal(
          Kind.INVALID,
          subject.number() == null
              ? "The certificate does not cover the " + whose + " domain"
              : "The certificate has no TNAuthList that covers the " + whose + " number");
    }
    if (!signer.verify(assertion.algorithm(), assertion.input(), assertion.signature())) {
      throw new Refusal(Kind.INVALID, "The signature does not match the request");
    }
    return signer;
  }

  /** Comes last, so that only genuine requests take up room in the replay table. */
  private void spend(Assertion original, List<Assertion> way, Destination destination)
      throws Refusal {
    Party target = reader.shakenRules() && original.claims() != null ? destination.target() : null;
    if (target != null && destination.bindsTarget()) {
      keepCertificates(original, way); // Nobody else can be called with it.
      return;
    }
    String callee = target == null ? null : target.parsed().user();
    Assertion newest = way.isEmpty() ? original : way.get(way.size() - 1);
    if (replays.admit(newest, callee, clock.millis())) {
      keepCertificates(original, way);
    }
    if (!way.isEmpty()) {
      try {
        replays.admit(original, callee, clock.millis());
      } catch (Refusal seen) {
        // A forwarded call may have been here before. What must be new is its last diversion.
      }
    }
  }

  private void keepCertificates(Assertion original, List<Assertion> way) {
    signers.keep(original.certificateUrl());
    way.forEach(diversion -> signers.keep(diversion.certificateUrl()));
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

  /**
   * The settings of a verifier, from {@link IdentityVerifier#builder}. Say whom it trusts, such as
   * with {@link #trust}. {@link #allowWeakKeys}, {@link #trustAnyCertificateForAnyNumber} and
   * {@link #withoutFetchingRevocationLists} each weaken what a verdict proves. It is not
   * thread-safe.
   */
  public static final class Builder {
    private final TrustSettings trust = new TrustSettings();
    private Set<IdentityAlgorithm> algorithms = EnumSet.allOf(IdentityAlgorithm.class);
    private boolean anyCertificateForNumbers;
    private boolean assertedIdentity;
    private boolean shakenRules;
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
     * Verifies as a SHAKEN network does: follows its policy administrator's indirect CRL, fetches
     * only from an {@code x5u} that keeps SHAKEN's rules, and judges calls by {@link #shakenRules}.
     *
     * @param certificates the STI-PA's root, and any of its signers that need not be fetched. They
     *     vouch for its lists, and for no caller
     */
    public Builder policyAdministrator(Collection<X509Certificate> certificates) {
      if (certificates.isEmpty()) {
        throw new IllegalArgumentException("Give at least the policy administrator's root");
      }
      trust.administrator.addAll(certificates);
      return shakenRules();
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

    /**
     * Judges PASSporTs as carriers do. The caller is {@linkplain #preferAssertedIdentity in
     * P-Asserted-Identity}, a number in the Request-URI must be the last one signed, and a header
     * may come again in any call to the same target for as long as it is fresh.
     */
    public Builder shakenRules() {
      this.shakenRules = true;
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
