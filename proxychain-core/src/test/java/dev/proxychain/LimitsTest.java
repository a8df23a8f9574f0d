package dev.proxychain;

import static dev.proxychain.Rig.status;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.internal.digest.Lease;
import dev.proxychain.internal.digest.Nonces;
import dev.proxychain.internal.digest.Nonces.Nonce;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.testing.TestIssuer;
import dev.proxychain.testing.TextRequest;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The tables at their real sizes, in the small heap that the build gives its tests. */
class LimitsTest {
  private final Rig rig = new Rig();

  private static String hello(String name) {
    return "PC v=2, username=\"%s\", realm=example.com, nap=%2$s, knock=%2$s"
        .formatted(name, "0".repeat(32));
  }

  @Test
  void guessesAtTheLongestNamesFromMoreSourcesThanAreTrackedLockNobodyOut() throws Exception {
    var server =
        Authenticator.builder()
            .credentials(
                CredentialSource.inProcess(
                    TestIssuer.REALM,
                    name ->
                        CompletableFuture.completedFuture(
                            Optional.of(Account.withPassword(Rig.PASSWORD))
                                .filter(account -> name.equals("alice")))))
            .build();
    String wide = "\u4e00".repeat(AuthHeader.MAX_NAME_LENGTH - 6);
    TextRequest invite = rig.invite();

    for (int n = 0; n < 160_000; n++) {
      var source =
          new InetSocketAddress(
              InetAddress.getByAddress(ByteBuffer.allocate(4).putInt(0x0a000000 + n).array()),
              5060);
      TextRequest guess = invite.with("Proxy-Authorization", hello(wide + n));
      assertThat(status(server.authenticate(guess, Arrival.from(source), Runnable::run).join()))
          .isEqualTo(403);
    }

    Verdict honest =
        Rig.complete(
            rig.phone("alice", Rig.PASSWORD),
            invite,
            sent -> server.authenticate(sent, Arrival.from(Rig.HOME), Runnable::run).join());
    assertThat(honest).isInstanceOf(Verdict.Accepted.class);
  }

  @Test
  void moreNoncesThanTheTableHoldsAreEachUsedOnce() {
    var nonces = new Nonces(Nonces.DEFAULT_CAPACITY, new SecureRandom());
    Lease lease = Lease.draw(1, Long.MAX_VALUE, new SecureRandom());
    int count = Nonces.DEFAULT_CAPACITY + 10_000;

    for (int serial = 1; serial <= count; serial++) {
      nonces.newSuffix(lease, Rig.HOME.getAddress(), 0);
      assertThat(nonces.use(new Nonce(0, serial), 1)).isTrue();
    }

    assertThat(
            IntStream.rangeClosed(1, count).filter(serial -> nonces.use(new Nonce(0, serial), 1)))
        .isEmpty();
  }

  @Test
  void aHeaderHasAtMost32Parameters() {
    String most =
        hello("alice")
            + IntStream.range(5, AuthHeader.MAX_PARAMETERS)
                .mapToObj(n -> ", p" + n + "=1")
                .collect(Collectors.joining());

    assertThat(status(rig.send(rig.invite().with("Proxy-Authorization", most)))).isEqualTo(403);
    assertThat(rig.send(rig.invite().with("Proxy-Authorization", most + ", more=1")))
        .isEqualTo(new Verdict.Refused(400, "Too many authentication parameters"));
  }
}
