package dev.proxychain.proxy.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.proxychain.proxy.cluster.StoreUrl.Server;
import dev.proxychain.proxy.cluster.StoreUrl.Topology;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoreUrlTest {
  @Test
  void readsEachTopology() {
    assertThat(StoreUrl.parse("redis://db"))
        .isEqualTo(new StoreUrl(Topology.SINGLE, false, List.of(new Server("db", 6379)), 0, ""));
    assertThat(StoreUrl.parse("rediss-sentinel://a,[::1]:7/2#sip"))
        .isEqualTo(
            new StoreUrl(
                Topology.SENTINEL,
                true,
                List.of(new Server("a", 26379), new Server("::1", 7)),
                2,
                "sip"));
    assertThat(StoreUrl.parse("redis-cluster://a:1,b:2/"))
        .isEqualTo(
            new StoreUrl(
                Topology.CLUSTER, false, List.of(new Server("a", 1), new Server("b", 2)), 0, ""));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          redis://:hunter2@db            | --location-password-file
          redis://db?password=hunter2    | HOST:PORT
          http://db                      | redis://HOST:PORT
          redis://a,b                    | several servers
          redis://db:0                   | from 1 to 65535
          redis://::1                    | brackets
          'redis://db#sip'               | #MASTER
          redis-sentinel://a             | #MASTER
          redis-cluster://a/1            | no database
          """)
  void saysWhatIsWrongAndRepeatsNoPassword(String url, String hint) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> StoreUrl.parse(url))
        .withMessageContaining(hint)
        .withMessageNotContaining("hunter2");
  }
}
