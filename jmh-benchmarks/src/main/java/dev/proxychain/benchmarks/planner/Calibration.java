package dev.proxychain.benchmarks.planner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import dev.proxychain.runtime.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * What one machine's testbed results say about costs. Times are CPU microseconds.
 *
 * @param proxyMicros for one call
 * @param serverMicrosPerDigest for one user's Digest states
 * @param errorPercent of the model, for each setting that the calibration did not use
 */
record Calibration(
    int format,
    String hardware,
    Map<Component, Double> proxyMicros,
    double serverMicrosPerDigest,
    double serverMicrosPerChain,
    double heapBytesPerUser,
    double backupBytesPerUser,
    Map<String, Double> errorPercent) {
  static final int FORMAT = 1;

  static Calibration shipped() throws IOException {
    try (InputStream in =
        requireNonNull(Calibration.class.getResourceAsStream("calibration.json"))) {
      return parse(new String(in.readAllBytes(), UTF_8), "The shipped calibration");
    }
  }

  static Calibration read(Path file) throws IOException {
    return parse(Files.readString(file), file.toString());
  }

  private static Calibration parse(String json, String source) {
    Calibration read;
    try {
      read = new Gson().fromJson(json, Calibration.class);
    } catch (JsonParseException e) {
      read = null;
    }
    if (read != null && read.format > FORMAT) {
      throw new Failure(source + " is from a newer release. Use that one, or calibrate again.");
    }
    if (read == null
        || read.hardware == null
        || read.proxyMicros == null
        || read.errorPercent == null) {
      throw new Failure(source + " is not a calibration. 'report' writes one.");
    }
    return read;
  }

  CostModel model() {
    return new CostModel(proxyMicros);
  }

  double meanErrorPercent() {
    return errorPercent.values().stream().mapToDouble(Math::abs).average().orElse(Double.NaN);
  }
}
