package dev.proxychain.proxy;

import static org.awaitility.Awaitility.await;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** An events file, read as its users would. */
record EventLines(Path file) {
  List<JsonObject> all() throws IOException {
    String text = Files.readString(file);
    return text.substring(0, text.lastIndexOf('\n') + 1)
        .lines()
        .map(line -> JsonParser.parseString(line).getAsJsonObject())
        .toList();
  }

  /** Waits for this many events of one name, and returns all that have it, with members as text. */
  List<Map<String, String>> await(String name, int count) {
    return Hosting.soon()
        .ignoreExceptions()
        .until(() -> named(name), found -> found.size() >= count);
  }

  Map<String, String> await(String name) {
    return await(name, 1).get(0);
  }

  private List<Map<String, String>> named(String name) throws IOException {
    return all().stream()
        .filter(event -> event.get("event").getAsString().equals(name))
        .map(
            event ->
                event.keySet().stream()
                    .collect(Collectors.toMap(key -> key, key -> event.get(key).getAsString())))
        .toList();
  }
}
