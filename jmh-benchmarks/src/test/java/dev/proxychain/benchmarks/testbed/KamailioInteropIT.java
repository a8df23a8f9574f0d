package dev.proxychain.benchmarks.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The comparisons in their quick form, where a failed or unsigned call is a fault. */
class KamailioInteropIT {
  @TempDir Path folder;

  @Test
  void bothAuthenticateAndSign() throws Exception {
    JsonObject cost = TinyRun.of(folder, "cost --quick --only SHAKEN,PROXYCHAIN");
    assertThat(cost.getAsJsonObject("contenders").keySet()).hasSize(11);
  }

  @Test
  void kamailioWaitsForItsDistantDatabase() throws Exception {
    JsonObject distance = TinyRun.of(folder, "distance --quick");
    for (String name : List.of("Kamailio with tm, 100 workers", "Kamailio, 100 workers")) {
      JsonObject kamailio = distance.getAsJsonObject("contenders").getAsJsonObject(name);
      assertThat(kamailio.getAsJsonObject("setUpMillis").get("min").getAsDouble())
          .isGreaterThanOrEqualTo(33);
    }
  }
}
