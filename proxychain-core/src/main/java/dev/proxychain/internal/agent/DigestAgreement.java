package dev.proxychain.internal.agent;

import static java.util.stream.Collectors.joining;

import dev.proxychain.Header;
import dev.proxychain.RequestView;
import dev.proxychain.internal.digest.DigestInput;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.SecurityMechanism;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;

/** A user agent's side of the {@code digest} mechanism of RFC 3329. Thread-safe. */
public final class DigestAgreement {
  private final String securityServer;
  private final List<SecurityMechanism> mechanisms;
  private final SecurityMechanism digest;
  private final DigestLogin login;
  private final NonceCounts counts;
  private final DigestSession first;

  /** Takes the Security-Server and the challenges of a 494. */
  public DigestAgreement(
      String securityServer, List<Header> challenges, DigestLogin login, NonceCounts counts)
      throws MalformedException {
    this.securityServer = securityServer;
    this.mechanisms = SecurityMechanism.parse(List.of(securityServer));
    SecurityMechanism listed = SecurityMechanism.digestIn(mechanisms);
    if (listed == null) {
      throw new MalformedException("Security-Server does not list digest");
    }
    this.digest = listed;
    this.login = login;
    this.counts = counts;
    for (Header challenge : challenges) {
      if (AuthHeader.hasScheme(challenge.value(), AuthHeader.DIGEST)) {
        AuthHeader header = AuthHeader.parse(challenge.value());
        if (header.text("realm").equals(login.realm())) {
          boolean proxy = challenge.name().equalsIgnoreCase(AuthHeader.PROXY_AUTHENTICATE);
          String name = proxy ? AuthHeader.PROXY_AUTHORIZATION : AuthHeader.AUTHORIZATION;
          this.first = session(header, name);
          return;
        }
      }
    }
    throw new MalformedException("The 494 has no Digest challenge for the realm");
  }

  /** Returns the session for the challenge that came with the agreement. */
  public DigestSession first() {
    return first;
  }

  /**
   * Starts a session with the agreed algorithm and qop in place of the challenge's (section 2.4).
   */
  public DigestSession session(AuthHeader challenge, String headerName) throws MalformedException {
    String algorithm = digest.digestAlgorithm();
    String qop = digest.digestQop();
    return new DigestSession(
        challenge,
        headerName,
        login,
        counts,
        algorithm == null ? challenge.optional("algorithm") : spelled(algorithm),
        qop == null ? challenge.optional("qop") : qop);
  }

  // Some servers know only the spelling of the RFCs, such as MD5-sess.
  private static String spelled(String algorithm) {
    return algorithm.toUpperCase(Locale.ROOT).replace("-SESS", "-sess");
  }

  /** Returns the credentials, and the Security-Verify whose {@code d-ver} goes with them. */
  public List<Header> headers(DigestSession session, RequestView request) {
    DigestInput input = session.nextInput(request);
    byte[] proof = session.response(request, input, SecurityMechanism.asDigested(securityServer));
    String parameter = ";d-ver=\"" + HexFormat.of().formatHex(proof) + "\"";
    String verify =
        mechanisms.stream()
            .map(one -> one + (one.equals(digest) ? parameter : ""))
            .collect(joining(","));
    return List.of(
        new Header(session.headerName(), session.answer(request, input)),
        new Header(SecurityMechanism.VERIFY, verify));
  }
}
