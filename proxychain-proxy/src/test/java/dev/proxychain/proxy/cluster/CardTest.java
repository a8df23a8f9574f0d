package dev.proxychain.proxy.cluster;

import static dev.proxychain.proxy.cluster.Deployment.cardOf;
import static dev.proxychain.proxy.cluster.Deployment.keysOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxychain.client.internal.bundle.Bundle;
import dev.proxychain.proxy.locate.Member;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the store holds counts only if one of our own proxies has signed it. */
class CardTest {
  private static final Deployment OURS = new Deployment();
  private static final Bundle EAST = OURS.proxy("east");
  private static final Bundle WEST = OURS.proxy("west");

  @Test
  void opensOnlyWhatAProxyOfTheDeploymentSignedInItsTime() throws Exception {
    byte[] good = cardOf(EAST, 5060).signedWith(EAST);
    Bundle foreign = new Deployment().proxy("east");
    Bundle server = OURS.server();

    Card card = Card.open(good, OURS.root(), Instant.now());

    assertThat(card.name()).isEqualTo("east");
    assertThat(card.seat().id()).isEqualTo("udp://127.0.0.1:5060");
    for (byte[] bad :
        List.of(
            cardOf(foreign, 5060).signedWith(foreign),
            cardOf(server, 5060).signedWith(server),
            cardOf(EAST, 5060).signedWith(foreign))) {
      assertThatThrownBy(() -> Card.open(bad, OURS.root(), Instant.now()))
          .isInstanceOf(GeneralSecurityException.class);
    }
    assertThatThrownBy(() -> Card.open(good, OURS.root(), Instant.now().plus(Duration.ofDays(2))))
        .isInstanceOf(GeneralSecurityException.class);
  }

  @Test
  void entryOpensOnlyAtItsPlaceInItsWritersLog() {
    OwnKeys keys = keysOf(EAST, 5060);
    byte[] entry = new Entry(Entry.Kind.LEAVING, 1, new byte[] {7}).signed(42, "1-5", keys.logKey);

    assertThat(Entry.open(entry, cardOf(EAST, 5060), "1-5").records()).containsExactly(7);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Entry.open(entry, cardOf(EAST, 5060), "1-6"));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Entry.open(entry, cardOf(WEST, 5060), "1-5"));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Entry.open(entry, keys.card(43, EAST.certificate()), "1-5"));
  }

  @Test
  void eachDirectionOfEachPairHasAKeyOfItsOwn() {
    Member west = keysOf(EAST, 1).memberFor(cardOf(WEST, 2), null, null);
    Member east = keysOf(WEST, 2).memberFor(cardOf(EAST, 1), null, null);
    Member third = keysOf(OURS.proxy("north"), 1).memberFor(cardOf(WEST, 2), null, null);
    Member twin = keysOf(EAST, 1).memberFor(cardOf(WEST, 3), null, null);

    assertThat(west.sendKey()).isEqualTo(east.receiveKey());
    assertThat(west.receiveKey()).isEqualTo(east.sendKey());
    assertThat(List.of(west.sendKey(), west.receiveKey(), third.sendKey(), twin.sendKey()))
        .doesNotHaveDuplicates();
  }
}
