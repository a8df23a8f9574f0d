package dev.proxychain.benchmarks.testbed.rig;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonNull;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import dev.proxychain.runtime.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What an experiment measured, on what, and which faults it saw. */
public final class Figures {
  static final int FORMAT = 1;

  private final Map<String, Object> values = new LinkedHashMap<>();
  private final Map<String, Map<String, Object>> groups = new HashMap<>();
  private final List<Chart> charts = new ArrayList<>();
  private final List<String> faults = new ArrayList<>();

  public Figures(String experiment) {
    put("format", FORMAT);
    put("experiment", experiment);
    put("java", Runtime.version().toString());
    put("system", System.getProperty("os.name") + " " + System.getProperty("os.arch"));
    put("processor", processor());
    put("cores", Runtime.getRuntime().availableProcessors());
    put("faults", faults);
  }

  private static String processor() {
    try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"))) {
      return lines
          .filter(line -> line.startsWith("model name"))
          .findFirst()
          .map(line -> line.substring(line.indexOf(':') + 1).strip())
          .orElse("unknown");
    } catch (IOException notLinux) {
      return "unknown";
    }
  }

  public void put(String name, Object value) {
    values.put(name, value);
  }

  /** Adds a figure to a group of them. */
  public void putIn(String group, String name, Object value) {
    Map<String, Object> members = groups.computeIfAbsent(group, first -> new LinkedHashMap<>());
    members.put(name, value);
    put(group, members);
  }

  /** Adds a chart, which is empty until it is given bars. */
  public Chart chart(String title, String unit, String note) {
    var chart = new Chart(title, unit, note);
    charts.add(chart);
    put("charts", charts);
    return chart;
  }

  public void putSeconds(String name, Duration time) {
    put(name, time.toMillis() / 1000.0);
  }

  public void expect(boolean holds, String fault) {
    if (!holds) {
      faults.add(fault);
    }
  }

  public void requireNoFault() {
    if (!faults.isEmpty()) {
      throw new Failure(String.join("; ", faults));
    }
  }

  public String toJson() {
    return toJson(values);
  }

  /** Writes any record or map, with reals to three decimals. */
  public static String toJson(Object values) {
    JsonSerializer<Double> rounded =
        (real, type, context) ->
            Double.isFinite(real)
                ? new JsonPrimitive(Math.round(real * 1000) / 1000.0)
                : JsonNull.INSTANCE;
    return new GsonBuilder()
        .registerTypeAdapter(Double.class, rounded)
        .registerTypeAdapter(double.class, rounded)
        .setPrettyPrinting()
        .disableHtmlEscaping()
        .create()
        .toJson(values);
  }
}
