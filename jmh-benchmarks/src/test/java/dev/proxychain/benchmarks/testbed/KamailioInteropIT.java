package dev.proxychain.benchmarks.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The comparisons in their quick form, where a failed or unsigned call is a fault. */
class KamailioInteropIT {
  @TempDir Path folder;

  @Test
  void bothAuthenticateAndSign() throws Exception {
    JsonObject cost = TinyRun.of(folder, "cost --quick --only SHAKEN");
    assertThat(cost.getAsJsonObject("contenders").keySet()).hasSize(4);
  }

  @Test
  void kamailioWaitsForItsDistantDatabase() throws Exception {
    JsonObject distance = TinyRun.of(folder, "distance --quick");
    JsonObject kamailio =
        distance.getAsJsonObject("contenders").getAsJsonObject("Kamailio, 100 workers");
    assertThat(kamailio.getAsJsonObject("setUpMillis").get("min").getAsDouble())
        .isGreaterThanOrEqualTo(33);
  }
}
