package dev.proxychain.server.internal.command;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import dev.proxychain.internal.log.Causes;
import dev.proxychain.runtime.Failure;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Prints rows as they come, as a JSON array of objects or as tab-separated text with a header. */
final class Listing {
  private static final Gson GSON =
      new GsonBuilder().serializeNulls().disableHtmlEscaping().create();

  private final PrintWriter out;
  private final boolean json;
  private final List<String> columns;
  private boolean empty = true;

  Listing(PrintWriter out, boolean json, String... columns) {
    this.out = out;
    this.json = json;
    this.columns = List.of(columns);
    out.print(json ? "[" : String.join("\t", columns) + "\n");
  }

  void row(@Nullable Object... values) {
    if (json) {
      Map<String, @Nullable Object> object = new LinkedHashMap<>();
      for (int i = 0; i < values.length; i++) {
        object.put(columns.get(i), values[i]);
      }
      out.print((empty ? "\n" : ",\n") + GSON.toJson(object));
    } else {
      out.print(
          Arrays.stream(values).map(Listing::cell).collect(Collectors.joining("\t", "", "\n")));
    }
    empty = false;
  }

  /** Prints one thing, as a JSON object or with a line for each field. */
  static void printOne(PrintWriter out, boolean json, Map<String, @Nullable Object> fields) {
    if (json) {
      out.print(GSON.toJson(fields) + "\n");
    } else {
      fields.forEach((name, value) -> out.print(name + "\t" + cell(value) + "\n"));
    }
    requireWritten(out);
  }

  private static String cell(@Nullable Object value) {
    String text =
        value instanceof Collection<?> items
            ? items.stream().map(String::valueOf).collect(Collectors.joining(","))
            : Objects.toString(value, "");
    return text.isEmpty() ? "-" : Causes.oneLine(text);
  }

  /** Ends a listing that is complete. JSON that was cut short by a failure does not parse. */
  void end() {
    if (json) {
      out.print(empty ? "]\n" : "\n]\n");
    }
    requireWritten(out);
  }

  private static void requireWritten(PrintWriter out) {
    if (out.checkError()) {
      throw new Failure("The listing could not be written. Check where standard output goes.");
    }
  }
}
