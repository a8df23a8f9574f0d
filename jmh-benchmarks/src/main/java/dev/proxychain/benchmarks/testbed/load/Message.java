package dev.proxychain.benchmarks.testbed.load;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A message that the generator has received, without its body. It reads what proxies write: no
 * folded lines and no compact names.
 */
final class Message {
  private static final String VERSION = "SIP/2.0 ";
  private static final int USUAL_LINES = 16;

  private final String text;
  // Where each header line starts, and then where the empty line does.
  private int[] starts = new int[USUAL_LINES];
  private int lines;

  /** Takes text that holds the empty line after the headers. */
  Message(String text) {
    this.text = text;
    starts[0] = text.indexOf('\n') + 1;
    while (text.charAt(starts[lines]) != '\r') {
      if (++lines == starts.length) {
        starts = Arrays.copyOf(starts, 2 * lines);
      }
      starts[lines] = text.indexOf('\n', starts[lines - 1]) + 1;
    }
  }

  boolean isRequest(String method) {
    return text.startsWith(method);
  }

  /** Returns 0 for a request. */
  int status() {
    int from = VERSION.length();
    return text.startsWith(VERSION) ? Integer.parseInt(text, from, from + 3, 10) : 0;
  }

  /** Returns the first value, or an empty string. */
  String value(String name) {
    for (int line = 0; line < lines; line++) {
      if (isNamed(line, name)) {
        return valueAt(line, name);
      }
    }
    return "";
  }

  List<String> values(String name) {
    List<String> values = new ArrayList<>(2);
    for (int line = 0; line < lines; line++) {
      if (isNamed(line, name)) {
        values.add(valueAt(line, name));
      }
    }
    return values;
  }

  /** Returns the whole lines with these names. */
  String lines(String... names) {
    var copy = new StringBuilder(starts[lines]);
    for (int line = 0; line < lines; line++) {
      for (String name : names) {
        if (isNamed(line, name)) {
          copy.append(text.substring(starts[line], starts[line + 1]));
        }
      }
    }
    return copy.toString();
  }

  /** Returns every URI that stands in angle brackets in the headers with this name. */
  List<String> uris(String name) {
    List<String> uris = new ArrayList<>(2);
    for (String value : values(name)) {
      for (int open = value.indexOf('<'); open >= 0; open = value.indexOf('<', open + 1)) {
        uris.add(value.substring(open + 1, value.indexOf('>', open)));
      }
    }
    return uris;
  }

  private boolean isNamed(int line, String name) {
    int colon = starts[line] + name.length();
    return colon < starts[line + 1]
        && text.charAt(colon) == ':'
        && text.regionMatches(true, starts[line], name, 0, name.length());
  }

  private String valueAt(int line, String name) {
    int from = starts[line] + name.length() + 1;
    return text.substring(text.charAt(from) == ' ' ? from + 1 : from, starts[line + 1] - 2).trim();
  }
}
