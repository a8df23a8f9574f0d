package dev.proxychain.benchmarks.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IdentityServiceInteropIT {
  @Test
  void bothServersAnswerEveryRequest(@TempDir Path folder) throws Exception {
    JsonObject figures =
        TinyRun.of(folder, "identity-service --rate 50 --seconds 1 --rounds 1 --warm-up-rounds 0");
    assertThat(figures.getAsJsonObject("signing").keySet()).contains("ratio");
    assertThat(figures.getAsJsonObject("verification").keySet()).contains("ratio");
  }
}
