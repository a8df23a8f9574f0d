package dev.proxychain.identity.internal.trust;

import dev.proxychain.identity.IdentityAlgorithm;
import dev.proxychain.identity.internal.passport.Party;
import dev.proxychain.internal.sip.Syntax;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.bouncycastle.asn1.ASN1String;
import org.bouncycastle.asn1.x500.RDN;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.GeneralName;

/** The domains and telephone numbers that a certificate speaks for. */
public final class Authority {
  private final Set<String> domains;
  // The leaf's list, then those of the CAs that limit it. Empty if the leaf has none.
  private final List<TnAuthList> numberLists;

  private final List<DomainConstraint> constraints;
  private final List<String> providerCodes;

  private Authority(
      Set<String> domains, List<DomainConstraint> constraints, List<TnAuthList> numberLists)
      throws CertificateParsingException {
    this.constraints = constraints;
    this.providerCodes = providerCodesOf(numberLists);
    this.domains = domains;
    this.numberLists = numberLists;
  }

  /** Reads a path, leaf first. */
  public static Authority of(List<X509Certificate> path) throws CertificateParsingException {
    List<TnAuthList> lists = new ArrayList<>();
    for (X509Certificate certificate : path) {
      TnAuthList list = TnAuthList.of(certificate);
      if (list != null) {
        lists.add(list);
      } else if (lists.isEmpty()) {
        break;
      }
    }
    return new Authority(domainsOf(path.get(0)), DomainConstraint.of(path), lists);
  }

  /** Returns the codes nearest to the leaf, which every list above must have too. */
  private static List<String> providerCodesOf(List<TnAuthList> lists)
      throws CertificateParsingException {
    List<String> codes = List.of();
    for (TnAuthList list : lists) {
      if (!list.providerCodes().containsAll(codes)) {
        throw new CertificateParsingException("It has a provider code that its CA lacks");
      }
      codes = codes.isEmpty() ? list.providerCodes() : codes;
    }
    return codes;
  }

  /** RFC 5922 section 7.1: SIP URIs, else host names, and with no such extension the CN. */
  private static Set<String> domainsOf(X509Certificate leaf) throws CertificateParsingException {
    Collection<List<?>> names = leaf.getSubjectAlternativeNames();
    if (names == null) {
      return commonNames(leaf);
    }
    Set<String> sipDomains = new HashSet<>();
    Set<String> hosts = new HashSet<>();
    for (List<?> name : names) {
      String value = name.get(1) instanceof String text ? Syntax.lowerCase(text) : "";
      int type = (Integer) name.get(0);
      if (type == GeneralName.dNSName || type == GeneralName.iPAddress) {
        hosts.add(value);
      } else if (type == GeneralName.uniformResourceIdentifier
          && value.startsWith("sip:")
          && !value.contains("@")) {
        sipDomains.add(value.substring("sip:".length()).split("[;:?]", 2)[0]);
      }
    }
    return sipDomains.isEmpty() ? hosts : sipDomains;
  }

  private static Set<String> commonNames(X509Certificate leaf) {
    Set<String> names = new HashSet<>();
    X500Name subject = X500Name.getInstance(leaf.getSubjectX500Principal().getEncoded());
    for (RDN name : subject.getRDNs(BCStyle.CN)) {
      if (!name.isMultiValued() && name.getFirst().getValue() instanceof ASN1String text) {
        names.add(Syntax.lowerCase(text.getString()));
      }
    }
    return names;
  }

  public boolean covers(Party caller, IdentityAlgorithm algorithm) {
    String number = caller.number();
    if (number != null) {
      for (TnAuthList list : numberLists) {
        if (!list.covers(number)) {
          return false;
        }
      }
      return !numberLists.isEmpty();
    }
    String domain = caller.domain();
    if (domain.isEmpty()) {
      return false;
    }
    for (DomainConstraint constraint : constraints) {
      if (!constraint.permits(domain)) {
        return false;
      }
    }
    // RFC 4474 matches as HTTPS does, with wildcards. RFC 8224 follows RFC 5922, which has none.
    int dot = domain.indexOf('.');
    return domains.contains(domain)
        || (algorithm != IdentityAlgorithm.ES256
            && dot > 0
            && domain.indexOf('.', dot + 1) > 0
            && domains.contains("*" + domain.substring(dot)));
  }

  public List<String> providerCodes() {
    return providerCodes;
  }
}
