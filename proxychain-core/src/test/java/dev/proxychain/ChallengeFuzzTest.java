package dev.proxychain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.testing.FuzzCases;
import dev.proxychain.testing.TestIssuer;
import dev.proxychain.testing.TextRequest;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** An input is a byte that picks the user agent's scheme, and then challenges, one to a line. */
class ChallengeFuzzTest extends FuzzCases {
  private static final List<Scheme> SCHEMES =
      List.of(Scheme.PROXYCHAIN, Scheme.PROXYCHAIN_V1_MD5, Scheme.DIGEST);

  private final Rig rig =
      new Rig(
          server ->
              server
                  .schemes(SCHEMES.toArray(Scheme[]::new))
                  .digestAlgorithms(DigestAlgorithm.values())
                  .digestQop(DigestQop.values()));
  private final TextRequest invite = rig.invite();
  private final AccountKey key = AccountKey.fromPassword("alice", TestIssuer.REALM, Rig.PASSWORD);

  /** Gives every hello the same nonce, so that a recorded challenge fits it. */
  private static final class NoRandom extends SecureRandom {
    @Override
    public void nextBytes(byte[] bytes) {
      Arrays.fill(bytes, (byte) 1);
    }
  }

  private ClientExchange begin(int choice) {
    Scheme scheme = SCHEMES.get(Math.floorMod(choice, SCHEMES.size()));
    var user = ClientAuthenticator.builder("alice", TestIssuer.REALM).clock(rig.clock);
    return (scheme == Scheme.DIGEST ? user.password(Rig.PASSWORD) : user.key(key))
        .schemes(scheme)
        .random(new NoRandom())
        .build()
        .begin(Rig.HOP);
  }

  @Override
  protected List<byte[]> seeds() {
    List<byte[]> seeds = new ArrayList<>();
    for (char choice = 0; choice < SCHEMES.size(); choice++) {
      List<Header> challenges = Rig.challengesIn(rig.send(Rig.signed(begin(choice), invite)));
      String lines = String.join("\n", challenges.stream().map(Header::value).toList());
      seeds.add((choice + lines).getBytes(UTF_8));
    }
    return seeds;
  }

  @Override
  protected boolean reads(byte[] input) {
    if (input.length == 0) {
      return false;
    }
    ClientExchange exchange = begin(input[0]);
    exchange.credentials(invite);
    String[] lines = new String(input, 1, input.length - 1, UTF_8).lines().toArray(String[]::new);
    if (exchange.onChallenge(Rig.proxyChallenge(lines)) != ChallengeOutcome.RETRY) {
      return false;
    }
    assertThat(exchange.credentials(invite))
        .isNotEmpty()
        .allSatisfy(header -> assertThat(header.value()).doesNotContain("\r", "\n", Rig.PASSWORD));
    return true;
  }
}
