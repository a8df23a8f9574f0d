package dev.proxychain.proxy.cluster;

import dev.proxychain.client.internal.binary.Input;
import dev.proxychain.client.internal.binary.Output;
import dev.proxychain.client.internal.bundle.Bundle;
import dev.proxychain.internal.bytes.Fields;
import dev.proxychain.proxy.transport.Endpoint;
import dev.proxychain.proxy.transport.IpAddresses;
import java.io.ByteArrayInputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.security.Signature;
import java.security.SignatureException;
import java.security.cert.CertPathValidator;
import java.security.cert.CertificateFactory;
import java.security.cert.PKIXParameters;
import java.security.cert.TrustAnchor;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Set;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.crypto.params.Ed25519PublicKeyParameters;
import org.bouncycastle.crypto.params.X25519PublicKeyParameters;

/**
 * What a proxy says of itself in the store, signed with the key of its bundle's certificate.
 *
 * @param log names its present log
 * @param logKey checks that log's entries
 * @param hopKey agrees on the keys of requests between it and another proxy
 */
record Card(
    long log,
    Seat seat,
    Ed25519PublicKeyParameters logKey,
    X25519PublicKeyParameters hopKey,
    X509Certificate certificate) {

  private static final int VERSION = 1;
  private static final String ALGORITHM = "SHA256withECDSA";

  /**
   * A proxy's place in the cluster.
   *
   * @param endpoint how it is named in Route, and over TLS in its certificate
   * @param address where the other proxies send to, and get its requests from
   */
  record Seat(Endpoint endpoint, InetSocketAddress address, boolean stateful) {
    /** Returns what tells it from the others, across restarts too. */
    String id() {
      String host = IpAddresses.asHost(address.getAddress());
      return new Endpoint(endpoint.transport(), host, address.getPort()).toString();
    }
  }

  String name() {
    return Bundle.nameIn(certificate);
  }

  byte[] signedWith(Bundle bundle) throws GeneralSecurityException {
    byte[] content =
        new Output()
            .i64(log)
            .text(seat.endpoint.toString())
            .text(IpAddresses.asHost(seat.address.getAddress()))
            .flags(seat.stateful)
            .raw(logKey.getEncoded())
            .raw(hopKey.getEncoded())
            .toByteArray();
    var signature = Signature.getInstance(ALGORITHM);
    signature.initSign(bundle.key());
    signature.update(toBeSigned(content));
    return new Output()
        .u8(VERSION)
        .bytes(certificate.getEncoded())
        .bytes(content)
        .bytes(signature.sign())
        .toByteArray();
  }

  /**
   * Reads a card of one of this authority's proxies.
   *
   * @throws GeneralSecurityException if it is anybody else's
   * @throws IllegalArgumentException if it is malformed
   */
  static Card open(byte[] signed, X509Certificate authority, Instant now)
      throws GeneralSecurityException {
    var outer = new Input(signed);
    Input.require(outer.u8() == VERSION, "it is from another release");
    X509Certificate certificate = proxysCertificate(outer.bytes(), authority, now);
    byte[] content = outer.bytes();
    var signature = Signature.getInstance(ALGORITHM);
    signature.initVerify(certificate);
    signature.update(toBeSigned(content));
    if (!signature.verify(outer.bytes())) {
      throw new SignatureException("its signature is wrong");
    }
    outer.end();

    var in = new Input(content);
    long log = in.i64();
    Endpoint endpoint = Endpoint.parse(in.text());
    InetAddress host = IpAddresses.literal(in.text());
    Input.require(host != null, "it has no address");
    return new Card(
        log,
        new Seat(endpoint, new InetSocketAddress(host, endpoint.port()), in.flag()),
        new Ed25519PublicKeyParameters(in.raw(Ed25519PublicKeyParameters.KEY_SIZE)),
        new X25519PublicKeyParameters(in.raw(X25519PublicKeyParameters.KEY_SIZE)),
        certificate);
  }

  private static X509Certificate proxysCertificate(
      byte[] encoded, X509Certificate authority, Instant now) throws GeneralSecurityException {
    var factory = CertificateFactory.getInstance("X.509");
    var certificate =
        (X509Certificate) factory.generateCertificate(new ByteArrayInputStream(encoded));
    var rules = new PKIXParameters(Set.of(new TrustAnchor(authority, null)));
    rules.setRevocationEnabled(false);
    rules.setDate(Date.from(now));
    CertPathValidator.getInstance("PKIX")
        .validate(factory.generateCertPath(List.of(certificate)), rules);
    List<String> uses = certificate.getExtendedKeyUsage();
    if (uses == null || !uses.contains(KeyPurposeId.id_kp_clientAuth.getId())) {
      throw new SignatureException("its certificate is not a proxy's");
    }
    return certificate;
  }

  private static byte[] toBeSigned(byte[] content) {
    return Fields.of("cluster card").number(VERSION).bytes(content).sha256();
  }
}
