package dev.proxychain.benchmarks.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The quick form, which fails by itself if a proxy does not refuse a wrong password. */
class SippInteropIT {
  private static final List<String> PRODUCTS =
      List.of("Proxychain", "Kamailio, 1 worker", "Kamailio, 8 workers");

  @Test
  void everyPartMeasuresEveryProduct(@TempDir Path folder) throws Exception {
    JsonObject sipp = TinyRun.of(folder, "sipp --quick");

    for (String name :
        List.of("stateful", "stateless", "cold stateful", "cold stateless", "register")) {
      JsonObject part = sipp.getAsJsonObject(name);
      for (String product : PRODUCTS) {
        assertThat(median(part, product, "failed")).as(name + ", " + product).isZero();
        assertThat(median(part, product, "cpuMicrosEach")).isPositive();
        assertThat(median(part, product, "peakResidentMegabytes")).isPositive();
      }
      assertThat(median(part, "comparisons", "CPU over Kamailio, 8 workers")).isPositive();
    }
    assertThat(median(sipp, "events", "ratio")).isPositive();
    JsonObject stateful = sipp.getAsJsonObject("stateful");
    assertThat(stateful.get("allocatedBytesPerCall").getAsDouble()).isPositive();
    assertThat(median(stateful, "Proxychain", "setUpMillis")).isPositive();
    assertThat(median(sipp.getAsJsonObject("register"), "Proxychain", "completed"))
        .isEqualTo(sipp.get("phones").getAsDouble());
  }

  private static double median(JsonObject part, String group, String figure) {
    return part.getAsJsonObject(group).getAsJsonObject(figure).get("median").getAsDouble();
  }
}
