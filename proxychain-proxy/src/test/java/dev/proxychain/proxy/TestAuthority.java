package dev.proxychain.proxy;

import dev.proxychain.proxy.transport.TlsFiles;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A certificate authority for one test. */
final class TestAuthority {
  /** A key and its certificate. */
  record Issued(PrivateKey key, X509Certificate certificate, List<X509Certificate> issuers) {}

  private static final X500Name NAME = new X500Name("CN=Test authority");

  private final KeyPair keys = newKeys();
  private final X509Certificate root;

  TestAuthority() throws Exception {
    var draft = draft(NAME, keys);
    draft.addExtension(Extension.basicConstraints, true, new BasicConstraints(true));
    root = sign(draft);
  }

  /** Issues for a common name and for alternative names, each a SIP URI or a DNS name. */
  Issued issue(String commonName, String... alternatives) throws Exception {
    KeyPair subject = newKeys();
    var draft = draft(new X500Name("CN=" + commonName), subject);
    GeneralName[] names =
        Stream.of(alternatives)
            .map(
                name ->
                    new GeneralName(
                        name.contains(":")
                            ? GeneralName.uniformResourceIdentifier
                            : GeneralName.dNSName,
                        name))
            .toArray(GeneralName[]::new);
    if (names.length > 0) {
      draft.addExtension(Extension.subjectAlternativeName, false, new GeneralNames(names));
    }
    return new Issued(subject.getPrivate(), sign(draft), List.of());
  }

  /** Issues through an intermediate authority, whose certificate the holder has to show too. */
  Issued issueIndirectly(String commonName) throws Exception {
    var name = new X500Name("CN=Test intermediate");
    KeyPair intermediate = newKeys();
    var draft = draft(name, intermediate);
    draft.addExtension(Extension.basicConstraints, true, new BasicConstraints(true));
    KeyPair subject = newKeys();
    var leaf =
        new JcaX509v3CertificateBuilder(
            name,
            BigInteger.ONE,
            root.getNotBefore(),
            root.getNotAfter(),
            new X500Name("CN=" + commonName),
            subject.getPublic());
    return new Issued(subject.getPrivate(), sign(leaf, intermediate), List.of(sign(draft)));
  }

  TlsFiles filesFor(String name, Path folder, boolean requireClientCertificate) throws Exception {
    Issued issued = issue(name, name);
    return new TlsFiles(
        pem(folder.resolve("cert.pem"), "CERTIFICATE", issued.certificate().getEncoded()),
        pem(folder.resolve("key.pem"), "PRIVATE KEY", issued.key().getEncoded()),
        pem(folder.resolve("ca.pem"), "CERTIFICATE", root.getEncoded()),
        requireClientCertificate);
  }

  /** Returns a context that trusts this authority, and shows the identity if there is one. */
  SSLContext context(Issued... identity) throws Exception {
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    store.setCertificateEntry("root", root);
    for (Issued own : identity) {
      store.setKeyEntry(
          "own",
          own.key(),
          new char[0],
          Stream.concat(Stream.of(own.certificate()), own.issuers().stream())
              .toArray(X509Certificate[]::new));
    }
    var keyManagers = KeyManagerFactory.getInstance("SunX509");
    keyManagers.init(store, new char[0]);
    var trustManagers = TrustManagerFactory.getInstance("PKIX");
    trustManagers.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keyManagers.getKeyManagers(), trustManagers.getTrustManagers(), null);
    return context;
  }

  private static KeyPair newKeys() throws GeneralSecurityException {
    var generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(256);
    return generator.generateKeyPair();
  }

  private static JcaX509v3CertificateBuilder draft(X500Name subject, KeyPair keys) {
    return new JcaX509v3CertificateBuilder(
        NAME,
        new BigInteger(63, new SecureRandom()),
        Date.from(Instant.now().minusSeconds(3600)),
        Date.from(Instant.now().plusSeconds(3600)),
        subject,
        keys.getPublic());
  }

  private X509Certificate sign(JcaX509v3CertificateBuilder draft) throws Exception {
    return sign(draft, keys);
  }

  private static X509Certificate sign(JcaX509v3CertificateBuilder draft, KeyPair keys)
      throws Exception {
    var signer = new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate());
    return new JcaX509CertificateConverter().getCertificate(draft.build(signer));
  }

  private static Path pem(Path file, String label, byte[] content) throws IOException {
    String text = Base64.getMimeEncoder().encodeToString(content);
    return Files.writeString(
        file, "-----BEGIN %s-----\n%s\n-----END %s-----\n".formatted(label, text, label));
  }
}
