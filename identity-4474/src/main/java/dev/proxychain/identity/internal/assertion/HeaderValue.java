package dev.proxychain.identity.internal.assertion;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.NameAddress;
import dev.proxychain.internal.sip.Syntax;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A value and its parameters, as in Identity and Identity-Info. */
record HeaderValue(String value, List<String> parameters) {
  static HeaderValue parse(String text) throws MalformedException {
    // A token is long and holds no quotes, so it need not be scanned a character at a time.
    int end = text.indexOf(';', text.startsWith("<") ? text.indexOf('>') : 0);
    return end < 0
        ? new HeaderValue(text, List.of())
        : new HeaderValue(
            text.substring(0, end).trim(), Syntax.split(text.substring(end + 1), ';'));
  }

  /** Returns a parameter without any quotes, or null. A repeated one is malformed. */
  @Nullable String parameter(String name) throws MalformedException {
    String found = new NameAddress(value, parameters).parameter(name);
    return found != null && isQuoted(found) ? found.substring(1, found.length() - 1) : found;
  }

  static boolean isQuoted(String text) {
    return text.length() >= 2 && text.startsWith("\"") && text.endsWith("\"");
  }

  /** Removes the white space that folding a long value leaves behind. */
  static String unfolded(String text) {
    return text.indexOf(' ') < 0 && text.indexOf('\t') < 0
        ? text
        : text.replace(" ", "").replace("\t", "");
  }
}
