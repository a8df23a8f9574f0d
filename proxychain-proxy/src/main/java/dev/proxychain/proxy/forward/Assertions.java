package dev.proxychain.proxy.routing;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.NameAddress;
import dev.proxychain.internal.sip.RequestFields;
import dev.proxychain.internal.sip.Syntax;
import dev.proxychain.internal.sip.Verstats;
import dev.proxychain.proxy.message.EditableRequest;
import java.util.List;
import java.util.regex.Pattern;

/** Claims about who is calling, which only trusted peers may make (RFC 3325). */
public final class Assertions {
  /** The headers to remove from any message of an untrusted sender. */
  public static final List<String> HEADERS =
      List.of("P-Asserted-Identity", "P-Preferred-Identity", "Remote-Party-ID");

  static final String IDENTITY = "P-Asserted-Identity";

  private static final Pattern PRIVATE_ID =
      Pattern.compile("(^|[;,\\s])id($|[;,\\s])", Pattern.CASE_INSENSITIVE);

  private Assertions() {}

  static void removeFrom(EditableRequest request) throws MalformedException {
    HEADERS.forEach(request::remove);
    removeVerstat(request, "From");
    removeVerstat(request, "To");
  }

  private static void removeVerstat(EditableRequest request, String name)
      throws MalformedException {
    String value = RequestFields.required(request, name);
    String cleaned = mayHaveVerstat(value) ? Verstats.rewrite(value, Verstats::removeFrom) : value;
    if (cleaned.equals(value)) {
      return;
    }
    request.replace(name, cleaned);
    NameAddress checked = NameAddress.parse(value);
    NameAddress written = NameAddress.parse(RequestFields.required(request, name));
    String uri = Verstats.removeFrom(checked.uri());
    if (!written.uri().equals(uri)
        || !written.tag().equals(checked.tag())
        || !Verstats.removeFrom(uri).equals(uri)) {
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
