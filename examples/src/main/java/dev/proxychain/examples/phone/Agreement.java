package dev.proxychain.examples.phone;

import static java.util.stream.Collectors.joining;

import dev.proxychain.Header;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.SecurityMechanism;
import dev.proxychain.jainsip.internal.Messages;
import gov.nist.javax.sip.header.SIPHeader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import javax.sip.message.Response;

/**
 * What a phone has agreed on with its proxy (RFC 3329 section 2.3.1).
 *
 * @param mechanism {@code tls} or {@code digest}
 * @param securityServer the proxy's list, which every later request mirrors
 */
record Agreement(String mechanism, String securityServer, List<Header> challenges) {
  private static final int SECURITY_AGREEMENT_REQUIRED = 494;
  private static final List<Header> TAGS =
      List.of(
          new Header("Require", SecurityMechanism.OPTION_TAG),
          new Header("Proxy-Require", SecurityMechanism.OPTION_TAG));

  /** Returns the headers that ask a proxy for its list. */
  static List<Header> offer(List<String> mechanisms) {
    return tagsAnd(new Header(SecurityMechanism.CLIENT, String.join(", ", mechanisms)));
  }

  /** Chooses, of the mechanisms that we know, the one that the proxy's answer prefers. */
  static Agreement choose(Outcome answer, List<String> known) throws MalformedException {
    Response response = answer.response();
    if (response == null || answer.status() != SECURITY_AGREEMENT_REQUIRED) {
      throw new MalformedException("The proxy gave " + answer + " in place of its list");
    }
    String list =
        Messages.headers(response, SecurityMechanism.SERVER).stream()
            .map(SIPHeader::getHeaderValue)
            .collect(joining(","));
    SecurityMechanism best =
        SecurityMechanism.parse(list.isEmpty() ? List.of() : List.of(list)).stream()
            .filter(offered -> known.contains(offered.name()))
            .max(Comparator.comparingDouble(SecurityMechanism::preference))
            .orElseThrow(
                () -> new MalformedException("The proxy lists no " + String.join(" or ", known)));
    List<Header> challenges =
        Stream.of(AuthHeader.PROXY_AUTHENTICATE, AuthHeader.WWW_AUTHENTICATE)
            .flatMap(name -> Messages.headers(response, name).stream())
            .map(header -> new Header(header.getName(), header.getHeaderValue()))
            .toList();
    return new Agreement(best.name(), list, challenges);
  }

  boolean isTls() {
    return mechanism.equals(SecurityMechanism.TLS);
  }

  /**
   * Returns the headers for each request. With digest, Security-Verify comes with the credentials.
   */
  List<Header> headers() {
    return isTls() ? tagsAnd(new Header(SecurityMechanism.VERIFY, securityServer)) : TAGS;
  }

  private static List<Header> tagsAnd(Header header) {
    List<Header> headers = new ArrayList<>(TAGS);
    headers.add(header);
    return headers;
  }
}
