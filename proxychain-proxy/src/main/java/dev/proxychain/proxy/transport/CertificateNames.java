package dev.proxychain.proxy.transport;

import dev.proxychain.internal.sip.Syntax;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.naming.InvalidNameException;
import javax.naming.ldap.LdapName;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;

/** The SIP domains that a certificate stands for (RFC 5922 section 7.1). Wildcards match none. */
final class CertificateNames {
  private static final int DNS_NAME = 2;
  private static final int URI_NAME = 6;
  private static final int IP_ADDRESS = 7;

  private CertificateNames() {}

  /** Returns the names of the session's peer, which are none if it showed no certificate. */
  static Set<String> of(SSLSession session) {
    try {
      return of((X509Certificate) session.getPeerCertificates()[0]);
    } catch (SSLPeerUnverifiedException | CertificateParsingException | InvalidNameException e) {
      return Set.of();
    }
  }

  static Set<String> of(X509Certificate certificate)
      throws CertificateParsingException, InvalidNameException {
    Collection<List<?>> alternatives = certificate.getSubjectAlternativeNames();
    if (alternatives == null) {
      return new LdapName(certificate.getSubjectX500Principal().getName())
          .getRdns().stream()
              .filter(part -> part.getType().equalsIgnoreCase("CN"))
              .map(part -> Syntax.lowerCase(part.getValue().toString()))
              .collect(Collectors.toUnmodifiableSet());
    }
    Set<String> names = new HashSet<>();
    valuesOf(alternatives, URI_NAME)
        .filter(uri -> uri.startsWith("sip:") && !uri.contains("@"))
        .forEach(uri -> names.add(uri.substring("sip:".length()).split("[;:]", 2)[0]));
    if (names.isEmpty()) {
      valuesOf(alternatives, DNS_NAME).forEach(names::add);
    }
    // Beyond the RFC, for a peer that the operator names by its address.
    valuesOf(alternatives, IP_ADDRESS)
        .map(IpAddresses::literal)
        .filter(Objects::nonNull)
        .forEach(address -> names.add(IpAddresses.asHost(address)));
    return Set.copyOf(names);
  }

  private static Stream<String> valuesOf(Collection<List<?>> alternatives, int type) {
    return alternatives.stream()
        .filter(name -> name.get(0).equals(type))
        .map(name -> Syntax.lowerCase(name.get(1).toString()));
  }
}
