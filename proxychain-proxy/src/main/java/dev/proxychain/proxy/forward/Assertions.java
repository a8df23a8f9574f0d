package dev.proxychain.proxy.forward;

import dev.proxychain.AuthenticatedUser;
import dev.proxychain.internal.credential.Internals;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.NameAddress;
import dev.proxychain.internal.sip.RequestFields;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.internal.sip.Verstats;
import dev.proxychain.proxy.message.HeaderName;
import dev.proxychain.proxy.message.SipMessage;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.routing.ProxyConfig;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Claims about who is calling, which only trusted peers may make (RFC 3325). */
public final class Assertions {
  private static final Pattern PRIVATE_ID =
      Pattern.compile("(^|[;,\\s])id($|[;,\\s])", Pattern.CASE_INSENSITIVE);

  private Assertions() {}

  public static boolean areIn(SipMessage message) {
    return message.has(HeaderName.P_ASSERTED_IDENTITY)
        || message.has(HeaderName.P_PREFERRED_IDENTITY)
        || message.has(HeaderName.REMOTE_PARTY_ID);
  }

  public static void removeFrom(SipMessage message) {
    message.remove(HeaderName.P_ASSERTED_IDENTITY);
    message.remove(HeaderName.P_PREFERRED_IDENTITY);
    message.remove(HeaderName.REMOTE_PARTY_ID);
  }

  /**
   * Returns the address to assert for a user, or null if From is somebody else's. A caller who
   * withholds its own is still billed, so it is asserted all the same (RFC 3325 section 6).
   */
  static @Nullable String identityOf(AuthenticatedUser user, SipRequest request, ProxyConfig config)
      throws MalformedException {
    if (user.address().isPresent()) {
      return spelling(SipUri.parse(user.address().get()), config);
    }
    if (!SipUri.parse(request.from().uri()).host().equals("anonymous.invalid")) {
      return null;
    }
    List<String> aliases = Internals.get().accountOf(user).aliases();
    for (NameAddress hint :
        NameAddress.parseAll(request.headers(HeaderName.P_PREFERRED_IDENTITY))) {
      SipUri preferred = SipUri.parse(hint.uri());
      if (config.realm().owns(user.username(), aliases, preferred)) {
        return spelling(preferred, config);
      }
    }
    return config.addressOf(user.username());
  }

  private static String spelling(SipUri address, ProxyConfig config) {
    return address.scheme().equals("tel")
        ? "tel:" + address.user()
        : config.addressOfRecord(address);
  }

  /** Has this proxy, and the trusted ones after it, keep the asserted identity from all others. */
  static void makePrivate(SipRequest request) throws MalformedException {
    if (!isPrivate(request)) {
      request.removeIf(HeaderName.PRIVACY.text(), "none"::equalsIgnoreCase);
      List<String> values = new ArrayList<>(List.of("id"));
      values.addAll(request.headers(HeaderName.PRIVACY));
      request.replace(HeaderName.PRIVACY.text(), String.join(";", values));
    }
  }

  /** Removes the claim in From and To that the caller is verified. */
  static void removeVerstats(SipRequest request) throws MalformedException {
    if (mayHaveVerstat(request.from())) {
      removeVerstat(request, "From");
    }
    if (mayHaveVerstat(request.to())) {
      removeVerstat(request, "To");
    }
  }

  private static void removeVerstat(SipRequest request, String name) throws MalformedException {
    String value = RequestFields.required(request, name);
    String cleaned = Verstats.rewrite(value, Verstats::removeFrom);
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

  /** It is a parameter of the URI, perhaps an escaped one, or of the header. */
  private static boolean mayHaveVerstat(NameAddress address) {
    boolean found = address.uri().indexOf(';') >= 0 || address.uri().indexOf('%') >= 0;
    for (int n = 0; !found && n < address.parameters().size(); n++) {
      found = address.parameters().get(n).regionMatches(true, 0, "verstat", 0, "verstat".length());
    }
    return found;
  }

  /** Returns whether its Privacy asks to keep the identity among trusted peers. */
  public static boolean isPrivate(SipMessage message) {
    return message.has(HeaderName.PRIVACY)
        && message.headers(HeaderName.PRIVACY).stream()
            .anyMatch(value -> PRIVATE_ID.matcher(value).find());
  }
}
