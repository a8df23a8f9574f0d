package dev.proxychain.proxy.cluster;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.client.internal.binary.Input;
import dev.proxychain.proxy.locate.Member;
import dev.proxychain.proxy.locate.Peer;
import dev.proxychain.proxy.registrar.Bindings;
import dev.proxychain.proxy.registrar.SharedBindings;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Listener;
import dev.proxychain.proxy.transport.Listeners;
import dev.proxychain.proxy.transport.Transport;
import dev.proxychain.testing.FuzzCases;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * An input is a card, an entry, or the records in one. The seeds are what a proxy wrote to Redis,
 * which later releases must still read.
 */
class StoredLogFuzzTest extends FuzzCases {
  private X509Certificate authority;
  private Card card;
  private Entry entry;
  private Clock then;

  @Override
  protected List<byte[]> seeds() throws IOException, GeneralSecurityException {
    List<byte[]> parts;
    try (InputStream in = getClass().getResourceAsStream("/formats/cluster-1.txt")) {
      parts =
          new String(in.readAllBytes(), US_ASCII)
              .lines()
              .filter(line -> !line.startsWith("#"))
              .map(Base64.getDecoder()::decode)
              .toList();
    }
    authority =
        (X509Certificate)
            CertificateFactory.getInstance("X.509")
                .generateCertificate(new ByteArrayInputStream(parts.get(0)));
    Instant issued = authority.getNotBefore().toInstant().plusSeconds(86_400 + 600);
    card = Card.open(parts.get(1), authority, issued);
    entry = Entry.open(parts.get(2), card, "1-2");
    then = Clock.fixed(Instant.ofEpochMilli(entry.atMillis()), ZoneOffset.UTC);
    return List.of(parts.get(1), parts.get(2), entry.records(), entry.records(), entry.records());
  }

  @Test
  void readsVersion1() throws Exception {
    seeds();

    assertThat(card.name()).isEqualTo("west");
    assertThat(entry.kind()).isEqualTo(Entry.Kind.COMPLETE);
    assertThat(bindingsIn(entry.records())).isOne();
  }

  @Override
  protected boolean reads(byte[] input) {
    try {
      assertThat(Card.open(input, authority, then.instant()).seat()).isEqualTo(card.seat());
      return true;
    } catch (GeneralSecurityException | IllegalArgumentException noCard) {
      try {
        assertThat(Arrays.equals(Entry.open(input, card, "1-2").records(), entry.records()))
            .isTrue();
        return true;
      } catch (IllegalArgumentException noEntry) {
        return bindingsIn(input) > 0;
      }
    }
  }

  private int bindingsIn(byte[] records) {
    Listener listener = Listener.at(Transport.UDP, card.seat().address());
    var flow = new Flow(listener, card.seat().address());
    var holder = new Member("west", flow, new Peer(card.seat().endpoint()), true, null, null);
    var shared =
        SharedBindings.share(
            new Bindings(10, then), new Listeners(List.of(listener)), true, then, address -> {});
    try {
      shared.read(new Input(records), holder);
      return shared.copyCount();
    } catch (IllegalArgumentException e) {
      return 0;
    }
  }
}
