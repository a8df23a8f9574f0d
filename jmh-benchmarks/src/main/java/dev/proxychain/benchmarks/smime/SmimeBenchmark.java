package dev.proxychain.benchmarks.smime;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.proxychain.identity.internal.trust.TestAuthority;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.Provider;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.time.Instant;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509CertificateHolder;
import org.bouncycastle.cms.CMSAlgorithm;
import org.bouncycastle.cms.CMSEnvelopedData;
import org.bouncycastle.cms.CMSEnvelopedDataGenerator;
import org.bouncycastle.cms.CMSException;
import org.bouncycastle.cms.CMSProcessableByteArray;
import org.bouncycastle.cms.CMSSignedData;
import org.bouncycastle.cms.CMSSignedDataGenerator;
import org.bouncycastle.cms.Recipient;
import org.bouncycastle.cms.SignerInformationVerifier;
import org.bouncycastle.cms.jcajce.JcaSimpleSignerInfoGeneratorBuilder;
import org.bouncycastle.cms.jcajce.JcaSimpleSignerInfoVerifierBuilder;
import org.bouncycastle.cms.jcajce.JceCMSContentEncryptorBuilder;
import org.bouncycastle.cms.jcajce.JceKeyAgreeEnvelopedRecipient;
import org.bouncycastle.cms.jcajce.JceKeyAgreeRecipientInfoGenerator;
import org.bouncycastle.cms.jcajce.JceKeyTransEnvelopedRecipient;
import org.bouncycastle.cms.jcajce.JceKeyTransRecipientInfoGenerator;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.operator.OperatorCreationException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Signing and encrypting one SDP body (RFC 3261 section 23) with Bouncy Castle's CMS, from bytes to
 * bytes. The other party's certificate is known already, so no path is validated.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 4, time = 2)
@Measurement(iterations = 3, time = 1)
@SuppressWarnings("NullAway.Init") // JMH sets the parameter and calls setUp.
public class SmimeBenchmark {
  private static final Provider PROVIDER = new BouncyCastleProvider();
  private static final byte[] BODY =
      """
      Content-Type: application/sdp

      v=0
      o=alice 2890844526 2890844526 IN IP4 192.0.2.1
      s=-
      c=IN IP4 192.0.2.1
      t=0 0
      m=audio 49172 RTP/AVP 0 8
      a=rtpmap:0 PCMU/8000
      a=rtpmap:8 PCMA/8000
      """
          .replace("\n", "\r\n")
          .getBytes(US_ASCII);

  @Param({"RSA-2048", "P-256"})
  public String key;

  private boolean rsa;
  private X509Certificate certificate;
  private CMSSignedDataGenerator signer;
  private SignerInformationVerifier verifier;
  private Recipient recipient;
  private byte[] signature;
  private byte[] envelope;

  @Setup
  public void setUp()
      throws GeneralSecurityException, OperatorCreationException, CMSException, IOException {
    Instant now = Instant.now();
    TestAuthority user =
        TestAuthority.root("Benchmark root", now)
            .issue("example.com", TestAuthority.keyPair(key), now);
    rsa = key.startsWith("RSA");
    // In the provider's own form, keys keep their precomputed tables from one use to the next.
    var keys = KeyFactory.getInstance(rsa ? "RSA" : "EC", PROVIDER);
    var privateKey = (PrivateKey) keys.translateKey(user.key());
    certificate =
        new JcaX509CertificateConverter()
            .setProvider(PROVIDER)
            .getCertificate(new JcaX509CertificateHolder(user.certificate()));
    signer = new CMSSignedDataGenerator();
    signer.addSignerInfoGenerator(
        new JcaSimpleSignerInfoGeneratorBuilder()
            .setProvider(PROVIDER)
            .build(rsa ? "SHA256withRSA" : "SHA256withECDSA", privateKey, certificate));
    signer.addCertificate(new JcaX509CertificateHolder(certificate));
    verifier = new JcaSimpleSignerInfoVerifierBuilder().setProvider(PROVIDER).build(certificate);
    recipient =
        rsa
            ? new JceKeyTransEnvelopedRecipient(privateKey).setProvider(PROVIDER)
            : new JceKeyAgreeEnvelopedRecipient(privateKey).setProvider(PROVIDER);
    signature = sign();
    envelope = seal();
  }

  /** Returns a detached signature with the signer's certificate, as in multipart/signed. */
  @Benchmark
  public byte[] sign() throws CMSException, IOException {
    return signer.generate(new CMSProcessableByteArray(BODY)).getEncoded();
  }

  @Benchmark
  public void verify() throws CMSException {
    var signed = new CMSSignedData(new CMSProcessableByteArray(BODY), signature);
    if (!signed.getSignerInfos().iterator().next().verify(verifier)) {
      throw new IllegalStateException("The signature is refused");
    }
  }

  /** Encrypts with AES-128 (RFC 3853), under a key sent by RSA or agreed by ephemeral ECDH. */
  @Benchmark
  public byte[] seal() throws GeneralSecurityException, CMSException, IOException {
    var generator = new CMSEnvelopedDataGenerator();
    generator.addRecipientInfoGenerator(
        rsa
            ? new JceKeyTransRecipientInfoGenerator(certificate).setProvider(PROVIDER)
            : keyAgreement());
    var cipher = new JceCMSContentEncryptorBuilder(CMSAlgorithm.AES128_CBC).setProvider(PROVIDER);
    return generator.generate(new CMSProcessableByteArray(BODY), cipher.build()).getEncoded();
  }

  private JceKeyAgreeRecipientInfoGenerator keyAgreement() throws GeneralSecurityException {
    var keys = KeyPairGenerator.getInstance("EC", PROVIDER);
    keys.initialize(new ECGenParameterSpec(key));
    KeyPair ephemeral = keys.generateKeyPair();
    return new JceKeyAgreeRecipientInfoGenerator(
            CMSAlgorithm.ECDH_SHA256KDF,
            ephemeral.getPrivate(),
            ephemeral.getPublic(),
            CMSAlgorithm.AES128_WRAP)
        .addRecipient(certificate)
        .setProvider(PROVIDER);
  }

  @Benchmark
  public void open() throws CMSException {
    var sealed = new CMSEnvelopedData(envelope);
    if (!Arrays.equals(sealed.getRecipientInfos().iterator().next().getContent(recipient), BODY)) {
      throw new IllegalStateException("The body has changed");
    }
  }
}
