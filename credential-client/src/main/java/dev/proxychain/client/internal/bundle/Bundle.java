package dev.proxychain.client.internal.bundle;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.proxychain.client.internal.binary.Checksummed;
import dev.proxychain.client.internal.binary.Input;
import dev.proxychain.client.internal.binary.Output;
import dev.proxychain.client.internal.file.PrivateFile;
import dev.proxychain.client.internal.file.UnusableFileException;
import dev.proxychain.internal.sip.Realm;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import javax.naming.InvalidNameException;
import javax.naming.ldap.LdapName;
import javax.naming.ldap.Rdn;

/**
 * All that a proxy needs to reach its realm's credential servers.
 *
 * @param certificate the proxy's own, whose common name is the proxy's name
 * @param authority the CA that signs the servers' certificates
 */
public record Bundle(
    String realm,
    PrivateKey key,
    X509Certificate certificate,
    X509Certificate authority,
    ProxySecret secret) {

  private static final String KIND = "bundle";
  private static final int VERSION = 1;
  private static final int MAX_LENGTH = 64 * 1024;
  private static final String BEGIN = "-----BEGIN PROXYCHAIN BUNDLE-----";
  private static final String END = "-----END PROXYCHAIN BUNDLE-----";

  public Bundle {
    Realm.requireName(realm, "realm");
    Realm.requireName(nameIn(certificate), "proxy name");
  }

  public String proxyName() {
    return nameIn(certificate);
  }

  /** Returns a 32-byte key for one purpose, which stays the same when the bundle is renewed. */
  public byte[] deriveKey(String label) {
    return secret.deriveKey(label);
  }

  /** Returns a certificate's common name. */
  public static String nameIn(X509Certificate certificate) {
    try {
      for (Rdn part : new LdapName(certificate.getSubjectX500Principal().getName()).getRdns()) {
        if (part.getType().equalsIgnoreCase("CN") && part.getValue() instanceof String name) {
          return name;
        }
      }
    } catch (InvalidNameException e) {
      throw new IllegalArgumentException("The certificate's subject cannot be read", e);
    }
    throw new IllegalArgumentException("The certificate has no common name");
  }

  /** Refuses a file that holds anything but a bundle. */
  public static void requireReplaceable(Path file) throws IOException {
    PrivateFile.requireReplaceable(file, KIND, BEGIN.getBytes(US_ASCII));
  }

  /** Replaces the file in one step with one that only its owner can read. */
  public void write(Path file) throws IOException {
    PrivateFile.write(file, toText().getBytes(US_ASCII));
  }

  /** Reveals what its file holds, the private key included. */
  public String toText() {
    Output out = new Output().u8(VERSION).text(realm).raw(secret.toByteArray());
    try {
      out.bytes(certificate.getEncoded()).bytes(authority.getEncoded()).bytes(key.getEncoded());
    } catch (CertificateException e) {
      throw new IllegalStateException("A certificate cannot be encoded", e);
    }
    byte[] sealed = Checksummed.seal(out.toByteArray());
    String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(sealed);
    return String.join("\n", BEGIN, body, END, "");
  }

  /**
   * Reads a bundle.
   *
   * @throws IOException with a message for the operator
   */
  public static Bundle read(Path file) throws IOException {
    String text;
    try (InputStream in = Channels.newInputStream(UnusableFileException.open(KIND, file))) {
      text = new String(in.readNBytes(MAX_LENGTH), ISO_8859_1);
    }
    int begin = text.indexOf(BEGIN);
    if (begin < 0) {
      throw new UnusableFileException(
          KIND, file, "is not a proxy's bundle; make one with: proxy add ID --out BUNDLE");
    }
    int end = text.indexOf(END, begin + BEGIN.length());
    if (end < 0) {
      throw new UnusableFileException(KIND, file, "is truncated; copy it again");
    }
    try {
      byte[] content =
          Checksummed.open(
              Base64.getMimeDecoder().decode(text.substring(begin + BEGIN.length(), end)));
      var in = new Input(content);
      UnusableFileException.requireVersion(KIND, file, in.u8(), VERSION);
      return parse(in);
    } catch (IllegalArgumentException | GeneralSecurityException e) {
      // The cause stays out, since it may quote the key.
      throw new UnusableFileException(KIND, file, "is damaged; copy it again");
    }
  }

  private static Bundle parse(Input in) throws GeneralSecurityException {
    String realm = in.name();
    var secret = new ProxySecret(in.raw(ProxySecret.LENGTH));
    X509Certificate certificate = readCertificate(in);
    X509Certificate authority = readCertificate(in);
    PrivateKey key =
        KeyFactory.getInstance(certificate.getPublicKey().getAlgorithm())
            .generatePrivate(new PKCS8EncodedKeySpec(in.bytes()));
    in.end();
    return new Bundle(realm, key, certificate, authority, secret);
  }

  private static X509Certificate readCertificate(Input in) throws CertificateException {
    return (X509Certificate)
        CertificateFactory.getInstance("X.509")
            .generateCertificate(new ByteArrayInputStream(in.bytes()));
  }

  @Override
  public String toString() {
    return "Bundle[" + proxyName() + " of " + realm + "]";
  }
}
