package dev.proxychain.proxy.forward;

import dev.proxychain.AuthenticatedUser;
import dev.proxychain.identity.internal.assertion.Passports;
import dev.proxychain.identity.internal.passport.Party;
import dev.proxychain.identity.internal.passport.VerdictHeaders;
import dev.proxychain.internal.credential.CachedAccount;
import dev.proxychain.internal.credential.Internals;
import dev.proxychain.internal.directory.NumberRange;
import dev.proxychain.internal.directory.Realms;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.NameAddress;
import dev.proxychain.internal.sip.Realm;
import dev.proxychain.internal.sip.RequestFields;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.internal.sip.Verstats;
import dev.proxychain.proxy.message.HeaderName;
import dev.proxychain.proxy.message.SipMessage;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.routing.ProxyConfig;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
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
   * Returns the address to assert for a user, or null if it has none. A caller who withholds its
   * own is still billed, so it is asserted all the same (RFC 3325 section 6).
   */
  static @Nullable String identityOf(AuthenticatedUser user, SipRequest request, ProxyConfig config)
      throws MalformedException {
    CachedAccount account = Internals.get().accountOf(user);
    String accountId = account.accountId();
    Realms realms = config.realms();
    SipUri shown = SipUri.parse(user.address().orElse(request.from().uri()));
    boolean anonymous = isAnonymous(shown);
    if (user.address().isEmpty() && !anonymous && request.hasToTag()) {
      return null;
    }
    for (SipUri preferred : preferredIn(request)) {
      if (realms.ownNumberIn(preferred, accountId) != NumberRange.NONE
          || (anonymous && realms.owns(accountId, account.profile(), preferred))) {
        return spelling(preferred, accountId, realms);
      }
    }
    if (user.address().isPresent()) {
      return spelling(shown, accountId, realms);
    }
    long callerId = realms.callerIdOf(accountId, account.profile());
    if (callerId != NumberRange.NONE) {
      return ProxyConfig.addressIn(realms.of(accountId), NumberRange.format(callerId));
    }
    return anonymous ? config.addressOf(accountId) : null;
  }

  static boolean isAnonymous(SipUri from) {
    return from.host().equals("anonymous.invalid");
  }

  /** It is only a hint, so one that cannot be read counts for nothing. */
  private static List<SipUri> preferredIn(SipRequest request) {
    if (!request.has(HeaderName.P_PREFERRED_IDENTITY)) {
      return List.of();
    }
    try {
      List<SipUri> hints = new ArrayList<>();
      for (NameAddress hint :
          NameAddress.parseAll(request.headers(HeaderName.P_PREFERRED_IDENTITY))) {
        hints.add(SipUri.parse(hint.uri()));
      }
      return hints;
    } catch (MalformedException e) {
      return List.of();
    }
  }

  private static String spelling(SipUri address, String accountId, Realms realms) {
    long number = realms.ownNumberIn(address, accountId);
    String user = number == NumberRange.NONE ? address.user() : NumberRange.format(number);
    if (address.scheme().equals("tel")) {
      return "tel:" + user;
    }
    Realm realm = realms.of(accountId);
    return number == NumberRange.NONE
        ? ProxyConfig.spelling(address, realm)
        : ProxyConfig.addressIn(realm, user);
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

  /** Removes what names a private caller, also a PASSporT that tells more than From does. */
  static void withhold(SipRequest request) throws MalformedException {
    removeFrom(request);
    Party shown = Party.of(request.from().uri(), UnaryOperator.identity());
    request.removeIf("Identity", line -> Passports.nameAnotherCaller(line, shown));
  }

  /** Removes every claim that the caller is verified, or attested to. */
  static void removeVerdicts(SipRequest request) throws MalformedException {
    if (request.has(HeaderName.OTHER)) {
      VerdictHeaders.ORIGINATION.forEach(request::remove);
    }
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
