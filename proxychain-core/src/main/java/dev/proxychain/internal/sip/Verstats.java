package dev.proxychain.internal.sip;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Removes the {@code verstat} parameter, by which a phone is told that its caller is verified. */
public final class Verstats {
  // In the user part or after the host, and escaped or not: phones look in all of these.
  private static final Pattern IN_URI =
      Pattern.compile(
          "(;|%3b)(v|%[57]6)(e|%[46]5)(r|%[57]2)(s|%[57]3)(t|%[57]4)(a|%[46]1)(t|%[57]4)"
              + "((=|%3d)[^;@?]*|(?=[;@?]|$))",
          Pattern.CASE_INSENSITIVE);

  private Verstats() {}

  public static String removeFrom(String uri) {
    return IN_URI.matcher(uri).replaceAll("");
  }

  /**
   * Returns an address with its URI changed, and with no verstat outside the brackets, which some
   * phones believe too. It works on the parsed value: an edit of the text could move a quote.
   */
  public static String rewrite(String value, UnaryOperator<String> change)
      throws MalformedException {
    NameAddress address = NameAddress.parse(value);
    String uri = change.apply(address.uri());
    List<String> kept =
        address.parameters().stream()
            .filter(parameter -> !Syntax.lowerCase(parameter).startsWith("verstat"))
            .toList();
    if (uri.equals(address.uri()) && kept.equals(address.parameters())) {
      return value;
    }
    String nameAndUri = Syntax.split(value, ';').get(0);
    String name = nameAndUri.substring(0, Math.max(0, nameAndUri.lastIndexOf('<')));
    return name + "<" + uri + ">" + (kept.isEmpty() ? "" : ";" + String.join(";", kept));
  }
}
