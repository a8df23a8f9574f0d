package dev.proxychain.benchmarks.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The experiment fails by itself if an acknowledged change is lost. */
class KillsIT {
  @TempDir Path folder;

  @Test
  void killedServerLosesNothing() throws Exception {
    JsonObject kills = TinyRun.of(folder, "kills --kills 3 --accounts 200 --homes 1");

    assertThat(kills.get("kills").getAsInt()).isGreaterThanOrEqualTo(3);
  }
}
