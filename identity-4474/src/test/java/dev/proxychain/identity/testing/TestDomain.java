package dev.proxychain.identity.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.identity.IdentityAlgorithm;
import dev.proxychain.identity.IdentitySigner;
import dev.proxychain.identity.IdentityVerifier;
import dev.proxychain.identity.SigningKey;
import dev.proxychain.identity.internal.passport.Json;
import dev.proxychain.identity.internal.signature.Signatures;
import dev.proxychain.identity.internal.trust.TestAuthority;
import dev.proxychain.identity.internal.trust.TnAuthList;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.Signature;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A CA, and an RSA and a P-256 certificate for one domain and service provider code 1234. */
public final class TestDomain {
  public static final URI RSA_URL = URI.create("https://certs.example.com/rsa.pem");
  public static final URI EC_URL = URI.create("https://certs.example.com/ec.pem");

  private static final Map<String, KeyPair> KEYS = new ConcurrentHashMap<>();

  public final TestAuthority root;
  public final TestAuthority rsa;
  public final TestAuthority ec;
  private final Clock clock;

  public TestDomain(String domain, Clock clock) {
    var numbers = TestAuthority.numbers(new TnAuthList(List.of("1234"), List.of()));
    this.clock = clock;
    this.root = TestAuthority.root("Test root", clock.instant());
    this.rsa = root.issue(domain, keys("RSA-2048"), clock.instant());
    this.ec = root.issue(domain, keys("P-256"), clock.instant(), numbers);
  }

  /** Returns the same pair for the same type, since RSA keys are slow to make. */
  public static KeyPair keys(String type) {
    return KEYS.computeIfAbsent(type, TestAuthority::keyPair);
  }

  public SigningKey key(IdentityAlgorithm algorithm) {
    boolean isRsa = algorithm.token().startsWith("rsa");
    TestAuthority holder = isRsa ? rsa : ec;
    return SigningKey.of(algorithm, holder.key(), isRsa ? RSA_URL : EC_URL)
        .withCertificate(holder.certificate());
  }

  /** Starts a signer that works on the calling thread, and so needs no closing. */
  public IdentitySigner.Builder signer(IdentityAlgorithm algorithm) {
    return IdentitySigner.builder(key(algorithm)).clock(clock).executor(Runnable::run);
  }

  /** Signs any claims, written with apostrophes for quotes, and returns the Identity header. */
  public String passport(String type, String claims) {
    String header = "{'alg':'ES256','ppt':'" + type + "','typ':'passport','x5u':'" + EC_URL + "'}";
    return token(header, claims) + ";info=<" + EC_URL + ">;ppt=" + type;
  }

  /** Signs any text properly, so that only the check under test can refuse it. */
  public String token(String header, String claims) {
    String input = encode(header) + "." + encode(claims);
    try {
      var engine = Signature.getInstance("SHA256withPLAIN-ECDSA", Signatures.BOUNCY_CASTLE);
      engine.initSign(ec.key());
      engine.update(input.getBytes(UTF_8));
      return input + "." + Json.BASE64_URL.encodeToString(engine.sign());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  public static String encode(String json) {
    return Json.BASE64_URL.encodeToString(json.replace('\'', '"').getBytes(UTF_8));
  }

  /** Starts such a verifier, which has both certificates and fetches nothing. */
  public IdentityVerifier.Builder verifier() {
    return IdentityVerifier.builder()
        .trust(List.of(root.certificate()))
        .preload(RSA_URL, rsa.chain())
        .preload(EC_URL, ec.chain())
        .certificates(
            url -> {
              throw new IllegalStateException("no such certificate");
            })
        .replayCapacity(4096)
        .clock(clock)
        .executor(Runnable::run);
  }
}
