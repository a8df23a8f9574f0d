package dev.proxychain.benchmarks.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every experiment in a tiny form. It judges no speed and no size. */
class TestbedIT {
  @TempDir Path folder;

  @Test
  void preloadsAndThenBacksUpTheSameHome() throws Exception {
    String options = " --accounts 30 --home-users 10 --keep " + folder.resolve("site");
    JsonObject preload = TinyRun.of(folder, "preload" + options);
    assertThat(preload.get("cachedUsers").getAsInt()).isEqualTo(10);
    assertThat(preload.get("heapBytes").getAsLong()).isPositive();
    assertThat(preload.has("importSeconds")).isTrue();

    JsonObject backup = TinyRun.of(folder, "backup" + options);
    assertThat(backup.has("importSeconds")).isFalse();
    assertThat(backup.get("completedCalls").getAsInt()).isEqualTo(30);
    assertThat(backup.get("truncated").getAsString()).contains("is truncated");
    assertThat(backup.get("altered").getAsString()).contains("is altered");
    assertThat(backup.get("foreign").getAsString()).contains("another proxy");
  }

  @Test
  void callsInOneRealmAndInMany() throws Exception {
    JsonObject realms = TinyRun.of(folder, "realms --quick --users-per-realm 5");
    assertThat(realms.getAsJsonObject("proxyHeapBytes").keySet())
        .containsExactly("one realm", "many realms");
  }

  @Test
  void withoutPrefetchTheRequestThatFindsItsChainSpentWaits() throws Exception {
    JsonObject delay =
        TinyRun.of(folder, "delay --users 2 --chain-length 4 --replacements 2 --fetch on-demand");
    assertThat(delay.get("fewestChainReplacements").getAsInt()).isGreaterThanOrEqualTo(2);
    assertThat(delay.get("requestsThatWaited").getAsInt()).isGreaterThanOrEqualTo(2);
  }
}
