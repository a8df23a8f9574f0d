package dev.proxychain.internal.relay;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.NameAddress;
import dev.proxychain.internal.sip.RequestFields;
import dev.proxychain.internal.sip.Syntax;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Claims about who is calling, which only trusted peers may make (RFC 3325). */
public final class Assertions {
  /** The headers to remove from any message of an untrusted sender. */
  public static final List<String> HEADERS =
      List.of("P-Asserted-Identity", "P-Preferred-Identity", "Remote-Party-ID");

  static final String IDENTITY = "P-Asserted-Identity";

  // A name may be percent-escaped in a URI, and so may the separators inside a user part.
  private static final Pattern VERSTAT_IN_URI =
      Pattern.compile(
          "(;|%3b)(v|%[57]6)(e|%[46]5)(r|%[57]2)(s|%[57]3)(t|%[57]4)(a|%[46]1)(t|%[57]4)"
              + "((=|%3d)[^;@?]*|(?=[;@?]|$))",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern VERSTAT_PARAMETER =
      Pattern.compile("verstat\\s*(=.*)?", Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
  private static final Pattern PRIVATE_ID =
      Pattern.compile("(^|[;,\\s])id($|[;,\\s])", Pattern.CASE_INSENSITIVE);

  private Assertions() {}

  static void removeFrom(EditableRequest request) throws MalformedException {
    HEADERS.forEach(request::remove);
    removeVerstat(request, "From");
    removeVerstat(request, "To");
  }

  /** Works on the parsed value: an edit of the text could move a quote, and so change the URI. */
  private static void removeVerstat(EditableRequest request, String name)
      throws MalformedException {
    String value = RequestFields.required(request, name);
    if (!mayHaveVerstat(value)) {
      return;
    }
    NameAddress checked = NameAddress.parse(value);
    String uri = VERSTAT_IN_URI.matcher(checked.uri()).replaceAll("");
    List<String> parameters =
        checked.parameters().stream()
            .filter(VERSTAT_PARAMETER.asMatchPredicate().negate())
            .toList();
    if (uri.equals(checked.uri()) && parameters.equals(checked.parameters())) {
      return;
    }
    String address = Syntax.split(value, ';').get(0);
    String displayName = address.substring(0, Math.max(0, address.lastIndexOf('<')));
    request.replace(
        name,
        Stream.concat(Stream.of(displayName + "<" + uri + ">"), parameters.stream())
            .collect(Collectors.joining(";")));
    NameAddress written = NameAddress.parse(RequestFields.required(request, name));
    if (!written.uri().equals(uri)
        || !written.tag().equals(checked.tag())
        || VERSTAT_IN_URI.matcher(uri).find()) {
      throw new MalformedException("Malformed verstat parameter");
    }
  }

  private static boolean mayHaveVerstat(String value) {
    return value.indexOf('%') >= 0 || Syntax.lowerCase(value).contains("verstat");
  }

  /** Returns whether these values of Privacy ask to keep the identity among trusted peers. */
  public static boolean isPrivate(List<String> privacy) {
    return !privacy.isEmpty()
        && privacy.stream().anyMatch(value -> PRIVATE_ID.matcher(value).find());
  }
}
