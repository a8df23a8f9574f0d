package dev.proxychain.internal.chain;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChainTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 10, 100, 101, 65_535})
  void cacheGivesEveryValueForAboutTwoHashesEach(int length) {
    var hashes = new AtomicInteger();
    var cache =
        new ChainCache<>(
            length,
            0,
            (value, from, to) -> {
              assertThat(value).isEqualTo(from);
              hashes.addAndGet(to - from);
              return to;
            });

    for (int index = length - 1; index >= 0; index--) {
      assertThat(cache.valueAt(index)).isEqualTo(index);
    }

    assertThat(hashes.get()).isLessThanOrEqualTo(2 * length);
  }

  @ParameterizedTest
  @CsvSource({
    "0, 0, 0, 100",
    "100, 100, 60, 800",
    "100, 75, 45, 800",
    "100, 10, 1, 100",
    "100, 100, 1800, 200",
    "100, 100, 86400, 100",
    "6400, 6400, 7200, 3200",
    "51200, 51200, 5, 65535"
  })
  void nextLengthFollowsTheRate(int length, int spent, int seconds, int next) {
    assertThat(new ChainUse(length, spent, seconds).nextLength(100)).isEqualTo(next);
  }

  @ParameterizedTest
  @CsvSource({
    "SIP:Bob;B=1;A=2@Example.COM;Z;a=B, sip:Bob;B=1;A=2@example.com;a=b;z",
    "sip:Example.COM;b;a?Z=1;y;X, sip:example.com;a;b?z=1;y;x",
    "sip:a@h?z;y;x, sip:a@h?z;y;x",
    "TEL:+1555;Phone-Context=A;ext=1, tel:+1555;ext=1;phone-context=a",
    "sip:a@H?To=B@C, sip:a@h?to=b@c"
  })
  void canonicalUri(String uri, String canonical) throws Exception {
    assertThat(RequestBinding.canonicalUri(uri)).isEqualTo(canonical);
  }
}
