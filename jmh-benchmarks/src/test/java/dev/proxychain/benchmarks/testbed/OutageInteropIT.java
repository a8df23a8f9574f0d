package dev.proxychain.benchmarks.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutageInteropIT {
  @Test
  void killingTheServerOrPostgreSqlFailsNoCallAndLosesNoChange(@TempDir Path folder)
      throws Exception {
    JsonObject outage =
        TinyRun.of(folder, "outage --users 200 --rate 10 --outage-calls 10 --rounds 1");
    assertThat(outage.get("completedCalls").getAsInt()).isGreaterThanOrEqualTo(20);
    assertThat(outage.get("failedCalls").getAsInt()).isZero();
    assertThat(outage.get("acknowledgedChanges").getAsInt()).isGreaterThanOrEqualTo(2);
    assertThat(outage.get("refusedChanges").getAsInt()).isPositive();
    assertThat(outage.get("lostChanges").getAsInt()).isZero();
  }
}
