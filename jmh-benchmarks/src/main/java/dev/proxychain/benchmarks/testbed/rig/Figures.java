package dev.proxychain.benchmarks.testbed.rig;

import com.google.gson.GsonBuilder;
import dev.proxychain.server.internal.cli.Failure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What an experiment measured, on what, and which faults it saw. */
public final class Figures {
  private static final int FORMAT = 1;

  private final Map<String, Object> values = new LinkedHashMap<>();
  private final List<String> faults = new ArrayList<>();

  public Figures(String experiment) {
    put("format", FORMAT);
    put("experiment", experiment);
    put("java", Runtime.version().toString());
    put("system", System.getProperty("os.name") + " " + System.getProperty("os.arch"));
    put("cores", Runtime.getRuntime().availableProcessors());
    put("faults", faults);
  }

  public void put(String name, Object value) {
    values.put(name, value instanceof Double real ? Math.round(real * 100) / 100.0 : value);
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
    return new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create().toJson(values);
  }
}
