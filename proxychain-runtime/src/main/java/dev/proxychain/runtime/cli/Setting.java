package dev.proxychain.runtime.cli;

import dev.proxychain.runtime.file.Utf8;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;

/**
 * One entry of a properties file. {@link Properties} alone would keep only the last of a key, and
 * no line number.
 *
 * @param line where it starts, from 1
 */
record Setting(int line, String key, String value) {
  private static final Pattern COMMENT = Pattern.compile("[ \\t\\f]*[#!]");

  /** Returns the entries in the order of the file. */
  static List<Setting> readAll(Path file) throws IOException {
    List<String> lines = Utf8.decode(Files.readAllBytes(file)).lines().toList();
    List<Setting> settings = new ArrayList<>();
    for (int first = 0, end; first < lines.size(); first = end) {
      end = first + 1;
      boolean comment = COMMENT.matcher(lines.get(first)).lookingAt();
      while (!comment && end < lines.size() && continues(lines.get(end - 1))) {
        end++;
      }
      var entry = new Properties();
      entry.load(new StringReader(String.join("\n", lines.subList(first, end))));
      for (String key : entry.stringPropertyNames()) {
        settings.add(new Setting(first + 1, key, entry.getProperty(key).strip()));
      }
    }
    return settings;
  }

  private static boolean continues(String line) {
    return line.replace("\\\\", "").endsWith("\\");
  }
}
