package dev.proxychain.proxy.cluster;

import dev.proxychain.client.internal.bundle.Bundle;
import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.internal.bytes.Fields;
import dev.proxychain.proxy.locate.Member;
import dev.proxychain.proxy.locate.Peer;
import dev.proxychain.proxy.transport.Flow;
import java.security.cert.X509Certificate;
import org.bouncycastle.crypto.params.Ed25519PrivateKeyParameters;
import org.bouncycastle.crypto.params.X25519PrivateKeyParameters;

/**
 * A proxy's keys in its cluster. They come from its bundle's secret, so after a restart or a
 * renewal the others know them already.
 */
final class OwnKeys {
  final Card.Seat seat;
  final X509Certificate authority;
  final Ed25519PrivateKeyParameters logKey;
  private final X25519PrivateKeyParameters hopKey;

  OwnKeys(Bundle bundle, Card.Seat seat) {
    this.seat = seat;
    this.authority = bundle.authority();
    this.logKey = new Ed25519PrivateKeyParameters(bundle.deriveKey("cluster log"));
    this.hopKey = new X25519PrivateKeyParameters(bundle.deriveKey("cluster hops"));
  }

  Card card(long log, X509Certificate certificate) {
    return new Card(log, seat, logKey.generatePublicKey(), hopKey.generatePublicKey(), certificate);
  }

  /** Agrees on a key for each direction with the proxy of this card. */
  Member memberFor(Card card, Flow flow, Peer peer) {
    byte[] secret = new byte[X25519PrivateKeyParameters.SECRET_SIZE];
    hopKey.generateSecret(card.hopKey(), secret, 0);
    return new Member(
        card.name(),
        flow,
        peer,
        card.seat().stateful(),
        keyOfHop(secret, seat, card.seat()),
        keyOfHop(secret, card.seat(), seat));
  }

  private static Bytes16 keyOfHop(byte[] secret, Card.Seat from, Card.Seat to) {
    return Fields.of("cluster hop").text(from.id()).text(to.id()).mac(secret);
  }
}
