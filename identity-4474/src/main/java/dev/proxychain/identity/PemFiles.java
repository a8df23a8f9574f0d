package dev.proxychain.identity;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.proxychain.identity.internal.signature.Signatures;
import dev.proxychain.identity.internal.trust.X509Codec;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.cert.X509CRL;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.List;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;

/**
 * Reads keys, certificates and CRLs as openssl writes them, to set up a signer or a verifier.
 *
 * <pre>{@code
 * var key = SigningKey.of(ES256, PemFiles.privateKey(keyFile), url)
 *     .withCertificate(PemFiles.certificates(chainFile).get(0));
 * }</pre>
 *
 * <p>It blocks and reads a whole file, so it is for your own files and not for what a stranger
 * sends. It checks no signature, date or file permission.
 */
public final class PemFiles {
  private PemFiles() {}

  /** Returns the certificates in a PEM or DER file, in order; there is at least one. */
  public static List<X509Certificate> certificates(Path file) throws IOException {
    try {
      return X509Codec.certificates(Files.readAllBytes(file));
    } catch (GeneralSecurityException e) {
      throw new IOException(file + " is not a PEM or DER file of certificates", e);
    }
  }

  /** Returns the CRLs in a PEM or DER file; there is at least one. */
  public static List<X509CRL> revocationLists(Path file) throws IOException {
    try {
      return X509Codec.revocationLists(Files.readAllBytes(file));
    } catch (GeneralSecurityException e) {
      throw new IOException(file + " is not a PEM or DER file of CRLs", e);
    }
  }

  /** Returns the first private key in a PEM file: PKCS #8, PKCS #1 or SEC 1, not encrypted. */
  public static PrivateKey privateKey(Path file) throws IOException {
    String text = Files.readString(file, ISO_8859_1);
    try (var parser = new PEMParser(new StringReader(text))) {
      for (Object item = parser.readObject(); item != null; item = parser.readObject()) {
        if (item instanceof PrivateKeyInfo key) {
          return decode(key);
        }
        if (item instanceof PEMKeyPair pair) {
          return decode(pair.getPrivateKeyInfo());
        }
      }
    } catch (IOException | GeneralSecurityException | RuntimeException e) {
      throw new IOException(file + " is damaged: it cannot be read as a PEM private key", e);
    }
    throw new IOException(
        file + " has no unencrypted PEM private key. 'openssl pkey' converts other forms");
  }

  private static PrivateKey decode(PrivateKeyInfo key)
      throws IOException, GeneralSecurityException {
    // The converter would name it ECDSA, which other providers do not take for theirs.
    if (key.getPrivateKeyAlgorithm().getAlgorithm().equals(X9ObjectIdentifiers.id_ecPublicKey)) {
      return KeyFactory.getInstance("EC", Signatures.BOUNCY_CASTLE)
          .generatePrivate(new PKCS8EncodedKeySpec(key.getEncoded()));
    }
    return new JcaPEMKeyConverter().setProvider(Signatures.BOUNCY_CASTLE).getPrivateKey(key);
  }
}
