package dev.proxychain.server.internal.pki;

import dev.proxychain.runtime.Failure;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.spec.ECGenParameterSpec;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Issues the P-256 certificates of servers and proxies. Each is good for one side of TLS only, so a
 * proxy cannot pose as a server.
 */
public final class Authority {
  public static final int DEFAULT_DAYS = 730;
  public static final int MAX_DAYS = 3650;

  private static final Duration OWN_LIFETIME = Duration.ofDays(30 * 365);
  // A machine whose clock is behind must still accept a new certificate.
  private static final Duration BACKDATING = Duration.ofDays(1);
  private static final int SERIAL_BITS = 127;
  private static final List<String> LOOPBACK = List.of("localhost", "127.0.0.1", "0:0:0:0:0:0:0:1");
  private static final Pattern HOST_NAME =
      Pattern.compile("(?=.{1,253}$)[A-Za-z0-9][A-Za-z0-9-]*(\\.[A-Za-z0-9-]+)*");

  private interface Extensions {
    void addTo(X509v3CertificateBuilder builder) throws IOException;
  }

  private final KeyedCertificate own;
  private final Clock clock;

  public Authority(KeyedCertificate own, Clock clock) {
    this.own = own;
    this.clock = clock;
  }

  public static Authority create(Clock clock) {
    // TLS picks a certificate by its issuer's name, so two deployments must not share one.
    String name = "Proxychain CA " + UUID.randomUUID();
    KeyedCertificate own =
        issue(
            null,
            name,
            clock.instant(),
            OWN_LIFETIME,
            builder ->
                builder
                    .addExtension(Extension.basicConstraints, true, new BasicConstraints(0))
                    .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign)));
    return new Authority(own, clock);
  }

  public KeyedCertificate own() {
    return own;
  }

  /** Returns a certificate for these host names or addresses, and always for loopback. */
  public KeyedCertificate issueToServer(List<String> hosts, Duration lifetime) {
    var names =
        new GeneralNames(
            Stream.concat(hosts.stream(), LOOPBACK.stream())
                .map(Authority::hostName)
                .distinct()
                .toArray(GeneralName[]::new));
    return issue(
        own,
        "Proxychain credential server",
        clock.instant(),
        lifetime,
        builder ->
            restrict(builder, KeyPurposeId.id_kp_serverAuth)
                .addExtension(Extension.subjectAlternativeName, false, names));
  }

  public KeyedCertificate issueToProxy(String name, Duration lifetime) {
    return issue(
        own,
        name,
        clock.instant(),
        lifetime,
        builder -> restrict(builder, KeyPurposeId.id_kp_clientAuth));
  }

  private static GeneralName hostName(String host) {
    if (NetUtil.isValidIpV4Address(host) || NetUtil.isValidIpV6Address(host)) {
      return new GeneralName(GeneralName.iPAddress, host.replaceAll("[\\[\\]]|%.*", ""));
    }
    if (!HOST_NAME.matcher(host).matches()) {
      throw new Failure(
          "'" + host + "' is not a host name or an IP address. Give one, with no port.");
    }
    return new GeneralName(GeneralName.dNSName, host);
  }

  private static X509v3CertificateBuilder restrict(
      X509v3CertificateBuilder builder, KeyPurposeId purpose) throws IOException {
    return builder
        .addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
        .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature))
        .addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(purpose));
  }

  private static KeyedCertificate issue(
      @Nullable KeyedCertificate issuer,
      String name,
      Instant now,
      Duration lifetime,
      Extensions extensions) {
    try {
      var generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(new ECGenParameterSpec("secp256r1"));
      KeyPair pair = generator.generateKeyPair();
      X500Name subject = new X500NameBuilder().addRDN(BCStyle.CN, name).build();
      var builder =
          new JcaX509v3CertificateBuilder(
              issuer == null
                  ? subject
                  : X500Name.getInstance(
                      issuer.certificate().getSubjectX500Principal().getEncoded()),
              new BigInteger(SERIAL_BITS, new SecureRandom()).add(BigInteger.ONE),
              Date.from(now.minus(BACKDATING)),
              Date.from(now.plus(lifetime)),
              subject,
              pair.getPublic());
      var identifiers = new JcaX509ExtensionUtils();
      PublicKey issuerKey = issuer == null ? pair.getPublic() : issuer.certificate().getPublicKey();
      builder
          .addExtension(
              Extension.subjectKeyIdentifier,
              false,
              identifiers.createSubjectKeyIdentifier(pair.getPublic()))
          .addExtension(
              Extension.authorityKeyIdentifier,
              false,
              identifiers.createAuthorityKeyIdentifier(issuerKey));
      extensions.addTo(builder);
      var signer =
          new JcaContentSignerBuilder("SHA256withECDSA")
              .build(issuer == null ? pair.getPrivate() : issuer.key());
      return new KeyedCertificate(
          pair.getPrivate(),
          new JcaX509CertificateConverter().getCertificate(builder.build(signer)));
    } catch (GeneralSecurityException | IOException | OperatorCreationException e) {
      throw new IllegalStateException("A certificate could not be issued: " + e.getMessage(), e);
    }
  }
}
