package dev.proxychain.benchmarks.testbed.rig;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import dev.proxychain.runtime.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The {@link Figures} of an experiment, read back from its file. */
public record Result(Path file, JsonElement json) {
  public static Path fileOf(Path folder, String experiment) {
    return folder.resolve(experiment + ".json");
  }

  public static Result read(Path folder, String experiment) throws IOException {
    Path file = fileOf(folder, experiment);
    try {
      var result = new Result(file, JsonParser.parseString(Files.readString(file)));
      if (result.number("format") > Figures.FORMAT) {
        throw new Failure(file + " is from a newer release. Use that one, or delete the file.");
      }
      return result;
    } catch (JsonParseException e) {
      throw new Failure(file + " is not JSON. Delete it, and run the experiment again.");
    }
  }

  public double number(String name) {
    return find(json, name).getAsDouble();
  }

  public boolean isQuick() {
    return find(json, "quick").getAsBoolean();
  }

  public String hardware() {
    return "%s, %d cores, %s, Java %s"
        .formatted(text("processor"), find(json, "cores").getAsInt(), text("system"), text("java"));
  }

  private String text(String name) {
    return find(json, name).getAsString();
  }

  public List<String> faults() {
    return List.of(new Gson().fromJson(find(json, "faults"), String[].class));
  }

  public List<Chart> charts() {
    return List.of(new Gson().fromJson(find(json, "charts"), Chart[].class));
  }

  /** Returns the median over the rounds of one process's CPU for a call. */
  public double cpuMicros(String contender, String process) {
    List<JsonElement> rounds =
        find(json, "contenders", contender, "rounds").getAsJsonArray().asList();
    return Spread.of(rounds, one -> find(one, "cpuMicrosPerCallByProcess", process).getAsDouble())
        .median();
  }

  private JsonElement find(JsonElement from, String... path) {
    JsonElement at = from;
    for (String name : path) {
      if (!at.isJsonObject() || !at.getAsJsonObject().has(name)) {
        throw new Failure(
            file + " has no '" + name + "'. Delete it, and run the whole experiment.");
      }
      at = at.getAsJsonObject().get(name);
    }
    return at;
  }
}
