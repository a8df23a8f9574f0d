package dev.proxychain.benchmarks.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProvisionInteropIT {
  @Test
  void concurrentChangesOnPostgreSqlAreKeptAndReachAProxy(@TempDir Path folder) throws Exception {
    JsonObject figures =
        TinyRun.of(
            folder,
            "provision --accounts 10 --clients 4 --warm-up 0 --seconds 1 --rounds 1 --samples 2");

    assertThat(figures.get("acknowledgedChanges").getAsInt()).isPositive();
    assertThat(figures.get("lostAccounts").getAsInt()).isZero();
    assertThat(figures.getAsJsonObject("millisToForceUnderLoad").get("min").getAsDouble())
        .isPositive();
  }
}
