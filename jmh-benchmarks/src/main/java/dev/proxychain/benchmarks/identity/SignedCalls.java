package dev.proxychain.benchmarks.identity;

import static dev.proxychain.benchmarks.ParsedRequest.CALLER;
import static dev.proxychain.benchmarks.ParsedRequest.REALM;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.amazon.corretto.crypto.provider.AmazonCorrettoCryptoProvider;
import dev.proxychain.Account;
import dev.proxychain.Arrival;
import dev.proxychain.AuthenticatedUser;
import dev.proxychain.Authenticator;
import dev.proxychain.ClientAuthenticator;
import dev.proxychain.ClientExchange;
import dev.proxychain.CredentialSource;
import dev.proxychain.Verdict;
import dev.proxychain.benchmarks.ParsedRequest;
import dev.proxychain.identity.Attestation;
import dev.proxychain.identity.IdentityAlgorithm;
import dev.proxychain.identity.IdentityHeaders;
import dev.proxychain.identity.IdentitySigner;
import dev.proxychain.identity.IdentityVerifier;
import dev.proxychain.identity.SigningKey;
import dev.proxychain.identity.internal.assertion.AssertionReader;
import dev.proxychain.identity.internal.signature.Signatures;
import dev.proxychain.identity.internal.task.Refusal;
import dev.proxychain.identity.internal.trust.TestAuthority;
import dev.proxychain.identity.internal.trust.TnAuthList;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.PrivateKey;
import java.security.Provider;
import java.security.PublicKey;
import java.security.Security;
import java.security.Signature;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** A signer, a verifier that has its certificate cached, and calls for them to work on. */
final class SignedCalls {
  /**
   * One call in each of its forms.
   *
   * @param input the bytes that its signature covers
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Call(ParsedRequest unsigned, ParsedRequest signed, byte[] input, byte[] bareSignature) {}

  // Odd, so that operations which take turns each see every call.
  private static final int COUNT = 127;
  private static final URI URL = URI.create("https://certs.atlanta.example.com/identity.pem");

  final AuthenticatedUser caller = authenticate();
  final IdentitySigner signer;
  final IdentityVerifier verifier;
  final Signature bareSigner;
  final Signature bareVerifier;
  private final Clock clock = Clock.fixed(Instant.now(), ZoneOffset.UTC);
  private final Call[] calls = new Call[COUNT];
  private int position;

  private SignedCalls(Provider provider, IdentityAlgorithm algorithm, KeyPair keys)
      throws GeneralSecurityException {
    Instant now = clock.instant();
    TestAuthority root = TestAuthority.root("Benchmark root", now);
    var numbers = TestAuthority.numbers(new TnAuthList(List.of("1234"), List.of()));
    TestAuthority leaf = root.issue(REALM, keys, now, numbers);
    var key = SigningKey.of(algorithm, leaf.key(), URL).withCertificate(leaf.certificate());
    var signing = IdentitySigner.builder(key).providers(provider).allowWeakKeys();
    if (algorithm == IdentityAlgorithm.ES256) {
      signing.attestation(Attestation.A);
    }
    this.signer = signing.clock(clock).executor(Runnable::run).build();
    this.verifier =
        IdentityVerifier.builder()
            .trust(root.chain())
            .preload(URL, leaf.chain())
            .revocationLists(List.of(root.revoke(now, now.plus(Duration.ofDays(1)))))
            .providers(provider)
            .allowWeakKeys()
            .clock(clock)
            .executor(Runnable::run)
            .build();

    // The bare operation at its best: the provider's own form of the key, and one engine for all.
    var factory = KeyFactory.getInstance(keys.getPublic().getAlgorithm(), provider);
    this.bareSigner = Signature.getInstance(Signatures.jcaName(algorithm), provider);
    this.bareVerifier = Signature.getInstance(Signatures.jcaName(algorithm), provider);
    bareSigner.initSign((PrivateKey) factory.translateKey(keys.getPrivate()));
    bareVerifier.initVerify((PublicKey) factory.translateKey(keys.getPublic()));
    for (int n = 0; n < COUNT; n++) {
      calls[n] = call(ParsedRequest.invite(n), algorithm);
    }
  }

  /** Reads {@code PROVIDER/ALGORITHM/KEY}. */
  static SignedCalls of(String suite) throws GeneralSecurityException {
    String[] parts = suite.split("/", 3);
    IdentityAlgorithm algorithm = IdentityAlgorithm.fromToken(parts[1]).orElseThrow();
    Provider provider =
        switch (parts[0]) {
          case "corretto" -> AmazonCorrettoCryptoProvider.INSTANCE;
          case "bc" -> Signatures.BOUNCY_CASTLE;
          case "jdk" -> Security.getProvider(parts[2].startsWith("RSA") ? "SunRsaSign" : "SunEC");
          default -> throw new IllegalArgumentException("The providers are corretto, bc and jdk");
        };
    return new SignedCalls(provider, algorithm, TestAuthority.keyPair(parts[2]));
  }

  Call next() {
    position = (position + 1) % COUNT;
    return calls[position];
  }

  private Call call(ParsedRequest unsigned, IdentityAlgorithm algorithm)
      throws GeneralSecurityException {
    var signed = unsigned.with(((IdentityHeaders) signer.sign(unsigned, caller).join()).headers());
    var reader =
        new AssertionReader(
            Set.of(algorithm),
            Duration.ZERO,
            Duration.ZERO,
            UnaryOperator.identity(),
            false,
            false);
    try {
      String value = signed.headers("Identity").get(0);
      byte[] input = reader.read(signed, value, clock.instant().getEpochSecond()).input();
      bareSigner.update(input);
      return new Call(unsigned, signed, input, bareSigner.sign());
    } catch (Refusal e) {
      throw new GeneralSecurityException(e);
    }
  }

  private static AuthenticatedUser authenticate() {
    var account = Optional.of(Account.withPassword("benchmark"));
    var source = CredentialSource.inProcess(REALM, name -> completedFuture(account));
    Authenticator server = Authenticator.builder().credentials(source).build();
    ClientExchange phone =
        ClientAuthenticator.builder(CALLER, REALM).password("benchmark").build().begin("proxy");
    var arrival = Arrival.from(new InetSocketAddress(InetAddress.getLoopbackAddress(), 5060));
    ParsedRequest invite = ParsedRequest.invite(0);
    Verdict challenge =
        server.authenticate(invite.with(phone.credentials(invite)), arrival, Runnable::run).join();
    phone.onChallenge(((Verdict.Challenge) challenge).headers());
    Verdict verdict =
        server.authenticate(invite.with(phone.credentials(invite)), arrival, Runnable::run).join();
    return ((Verdict.Accepted) verdict).user();
  }
}
