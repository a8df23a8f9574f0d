package dev.proxychain.identity.internal.trust;

import dev.proxychain.internal.sip.Syntax;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralSubtree;
import org.bouncycastle.asn1.x509.NameConstraints;
import org.jspecify.annotations.Nullable;

/**
 * A CA's DNS name constraints (RFC 5280 section 4.2.1.10). Path validation holds only DNS names to
 * them, and a caller's domain can also come from a SIP URI or a common name.
 */
record DomainConstraint(List<String> permitted, List<String> excluded) {
  static List<DomainConstraint> of(List<X509Certificate> path) {
    return path.stream()
        .map(certificate -> certificate.getExtensionValue(Extension.nameConstraints.getId()))
        .filter(Objects::nonNull)
        .map(value -> NameConstraints.getInstance(ASN1OctetString.getInstance(value).getOctets()))
        .map(
            all ->
                new DomainConstraint(
                    dnsNames(all.getPermittedSubtrees()), dnsNames(all.getExcludedSubtrees())))
        .toList();
  }

  private static List<String> dnsNames(GeneralSubtree @Nullable [] subtrees) {
    return subtrees == null
        ? List.of()
        : Arrays.stream(subtrees)
            .map(GeneralSubtree::getBase)
            .filter(name -> name.getTagNo() == GeneralName.dNSName)
            .map(name -> Syntax.lowerCase(name.getName().toString()))
            .toList();
  }

  boolean permits(String domain) {
    String name = domain.endsWith(".") ? domain.substring(0, domain.length() - 1) : domain;
    return (permitted.isEmpty() || isWithin(name, permitted)) && !isWithin(name, excluded);
  }

  private static boolean isWithin(String domain, List<String> subtrees) {
    return subtrees.stream()
        .anyMatch(
            top ->
                top.isEmpty()
                    || domain.equals(top)
                    || domain.endsWith(top.startsWith(".") ? top : "." + top));
  }
}
