package dev.proxychain.proxy.cluster;

import dev.proxychain.client.internal.bundle.Bundle;
import dev.proxychain.client.internal.bundle.ProxySecret;
import dev.proxychain.proxy.transport.Endpoint;
import dev.proxychain.server.internal.pki.Authority;
import dev.proxychain.server.internal.pki.KeyedCertificate;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/** An authority, and bundles from it that last a day. */
final class Deployment {
  private static final Duration DAY = Duration.ofDays(1);

  private final Authority authority = Authority.create(Clock.systemUTC());

  X509Certificate root() {
    return authority.own().certificate();
  }

  Bundle proxy(String name) {
    return bundleOf(authority.issueToProxy(name, DAY), name);
  }

  /** Returns a bundle with a credential server's certificate. */
  Bundle server() {
    return bundleOf(authority.issueToServer(List.of(), DAY), "server");
  }

  private Bundle bundleOf(KeyedCertificate issued, String name) {
    byte[] secret = new byte[ProxySecret.LENGTH];
    Arrays.fill(secret, (byte) name.charAt(0));
    return new Bundle(
        "example.com", issued.key(), issued.certificate(), root(), new ProxySecret(secret));
  }

  static OwnKeys keysOf(Bundle bundle, int port) {
    var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
    return new OwnKeys(
        bundle, new Card.Seat(Endpoint.parse("udp://sip.example.com:" + port), address, true));
  }

  static Card cardOf(Bundle bundle, int port) {
    return keysOf(bundle, port).card(42, bundle.certificate());
  }
}
