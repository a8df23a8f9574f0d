package dev.proxychain.benchmarks.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs an experiment from the packaged jars. */
public final class TinyRun {
  private TinyRun() {}

  /** Returns its figures, once it has ended with no fault. */
  public static JsonObject of(Path folder, String words) throws Exception {
    run(folder, "testbed " + words + " --max-minutes 5 --no-proxy-warm-up");
    Path figures = folder.resolve(words.split(" ", -1)[0] + ".json");
    return JsonParser.parseString(Files.readString(figures)).getAsJsonObject();
  }

  static void run(Path folder, String words) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Testbed.jdkTool("java"));
    command.addAll(List.of("-jar", "jmh-benchmarks/target/benchmarks.jar"));
    command.addAll(List.of(words.split(" ", -1)));
    command.add("--out=" + folder);
    Path log = folder.resolve("log");
    var builder = new ProcessBuilder(command).directory(Path.of("..").toFile());
    builder.environment().put("JDK_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    int status = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start().waitFor();

    assertThat(status).as(Files.readString(log)).isZero();
  }
}
