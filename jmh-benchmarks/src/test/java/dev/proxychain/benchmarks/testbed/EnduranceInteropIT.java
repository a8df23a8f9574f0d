package dev.proxychain.benchmarks.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shortest forms. Each experiment fails by itself if a call goes wrong. */
class EnduranceInteropIT {
  @TempDir Path folder;

  @Test
  void aSoakChangesAPasswordUnderCalls() throws Exception {
    JsonObject soak = TinyRun.of(folder, "soak --seconds 1 --rate 2");

    assertThat(soak.get("passwordChanges").getAsInt()).isOne();
    assertThat(soak.getAsJsonObject("stateless").get("completedCalls").getAsInt()).isPositive();
  }

  @Test
  void bothModesOutliveTheirDatabase() throws Exception {
    JsonObject faults = TinyRun.of(folder, "faults --only gone --seconds 1");

    JsonObject outcome = faults.getAsJsonObject("outcomes").getAsJsonObject("database gone");
    assertThat(outcome.get("statelessAdmitsUncachedUser").getAsBoolean()).isFalse();
  }

  @Test
  void callsOutliveTheRestartOfAProxyOfTwo() throws Exception {
    JsonObject restarts =
        TinyRun.of(folder, "restarts --only proxy-1 --phones 16 --rate 10 --seconds 1");

    JsonObject outcome = restarts.getAsJsonObject("outcomes").getAsJsonObject("proxy-1");
    assertThat(outcome.get("completed").getAsInt()).isPositive();
  }

  @Test
  void floodsAreRefused() throws Exception {
    JsonObject flood = TinyRun.of(folder, "flood --seconds 1 --rate 20 --connections 5");

    JsonObject guesses = flood.getAsJsonObject("stateful").getAsJsonObject("wrong passwords");
    assertThat(guesses.getAsJsonObject("floodOutcomes").keySet()).contains("INVITE got 403");
  }
}
