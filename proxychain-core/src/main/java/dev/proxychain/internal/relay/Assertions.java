package dev.proxychain.internal.relay;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.RequestFields;
import java.util.List;
import java.util.regex.Pattern;

/** Claims about who is calling, which only trusted peers may make (RFC 3325). */
public final class Assertions {
  /** The headers to remove from any message of an untrusted sender. */
  public static final List<String> HEADERS =
      List.of("P-Asserted-Identity", "P-Preferred-Identity", "Remote-Party-ID");

  static final String IDENTITY = "P-Asserted-Identity";

  // A name may be percent-escaped in a URI, and so may the separators inside a user part.
  private static final Pattern VERSTAT =
      Pattern.compile(
          "(;|%3b)\\s*(v|%[57]6)(e|%[46]5)(r|%[57]2)(s|%[57]3)(t|%[57]4)(a|%[46]1)(t|%[57]4)"
              + "(\\s*(=|%3d)\\s*(\"[\\w-]*\"|[^;@>,?\"\\s]*)|(?=[;@>,?\\s]|$))",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern PRIVATE_ID =
      Pattern.compile("(^|[;,\\s])id($|[;,\\s])", Pattern.CASE_INSENSITIVE);

  private Assertions() {}

  static void removeFrom(EditableRequest request) throws MalformedException {
    HEADERS.forEach(request::remove);
    for (String name : List.of("From", "To")) {
      String value = RequestFields.required(request, name);
      String cleaned = withoutVerstat(value);
      if (!cleaned.equals(value)) {
        request.replace(name, cleaned);
      }
    }
  }

  private static String withoutVerstat(String text) throws MalformedException {
    String cleaned = VERSTAT.matcher(text).replaceAll("");
    if (cleaned.length() < text.length() && VERSTAT.matcher(cleaned).find()) {
      throw new MalformedException("Malformed verstat parameter");
    }
    return cleaned;
  }

  /** Returns whether these values of Privacy ask to keep the identity among trusted peers. */
  public static boolean isPrivate(List<String> privacy) {
    return privacy.stream().anyMatch(value -> PRIVATE_ID.matcher(value).find());
  }
}
