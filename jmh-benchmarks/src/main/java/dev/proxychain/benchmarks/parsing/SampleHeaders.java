package dev.proxychain.benchmarks.parsing;

import static dev.proxychain.benchmarks.ParsedRequest.CALLER;
import static dev.proxychain.benchmarks.ParsedRequest.REALM;

import dev.proxychain.Header;
import dev.proxychain.benchmarks.ParsedRequest;
import dev.proxychain.internal.agent.DigestLogin;
import dev.proxychain.internal.agent.DigestSession;
import dev.proxychain.internal.agent.NonceCounts;
import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.internal.chain.Answer;
import dev.proxychain.internal.chain.Hello;
import dev.proxychain.internal.digest.Lease;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.internal.sip.AuthHeaderWriter;
import dev.proxychain.internal.sip.MalformedException;
import java.security.SecureRandom;
import java.util.List;

/** Credentials as the library's user agent writes them. They parse, and prove nothing. */
final class SampleHeaders {
  static final String PROXYCHAIN = proxychain(new SecureRandom());
  static final String DIGEST = digest(new SecureRandom());

  private SampleHeaders() {}

  /** Returns an INVITE with these credentials, as it travels. */
  static byte[] inviteWith(String credentials) {
    var header = new Header(AuthHeader.PROXY_AUTHORIZATION, credentials);
    return ParsedRequest.invite(0).with(List.of(header)).toBytes();
  }

  private static String proxychain(SecureRandom random) {
    var hello = new Hello(CALLER, REALM, Bytes16.random(random), Bytes16.random(random));
    return new Answer(hello, random.nextLong(), 50, Bytes16.random(random), Bytes16.random(random))
        .encode();
  }

  private static String digest(SecureRandom random) {
    String challenge =
        new AuthHeaderWriter(AuthHeader.DIGEST)
            .quoted("realm", REALM)
            .quoted("nonce", Lease.draw(1, 0, random).prefix())
            .token("algorithm", "MD5")
            .quoted("qop", "auth")
            .toString();
    try {
      return new DigestSession(
              AuthHeader.parse(challenge),
              AuthHeader.PROXY_AUTHORIZATION,
              new DigestLogin(CALLER, REALM, "benchmark"),
              new NonceCounts(() -> Bytes16.random(random).toHex()))
          .answer(ParsedRequest.invite(0));
    } catch (MalformedException e) {
      throw new IllegalStateException(e);
    }
  }
}
