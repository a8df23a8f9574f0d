package dev.proxychain.proxy.reason;

import dev.proxychain.RefusalReason;
import java.util.Locale;

/**
 * Why the proxy refuses a request or a connection. The names are in the log, the metrics and the
 * events, so they never change. No sender is told them.
 */
public enum Reason {
  // Each of core's reasons has its name here.
  MALFORMED("The request is not valid SIP."),
  WRONG_PASSWORD("The phone has the wrong password."),
  UNKNOWN_USER("There is no account of that name in the realm."),
  ACCOUNT_DISABLED("The account is disabled, or may not use this proxy."),
  SOURCE_NOT_ALLOWED("The request came from outside the account's networks."),
  SCHEME_NOT_ALLOWED("The account may not log in that way, or has no hash for that algorithm."),
  SCHEME_NOT_OFFERED(
      "The phone logs in by a scheme or an algorithm that the proxy does not offer."),
  WRONG_REALM("The phone's credentials are for another realm."),
  DIGEST_URI_MISMATCH("The credentials are for another URI. A router may be rewriting SIP."),
  INDEX_NOT_CURRENT("The phone's Proxychain answer was used already, or is out of step."),
  TOO_MANY_FAILURES("Too many logins have failed from that address, so it has to wait."),
  ADDRESS_NOT_ALLOWED("The password is right, but the phone shows an address that is not its own."),
  CREDENTIALS_UNAVAILABLE("The proxy could not get the account from a credential server."),
  OVERLOADED("The proxy had too much to do."),
  INTERNAL_ERROR("The proxy failed. Its log says how."),

  TOO_LARGE("The message is longer than the proxy takes."),
  UNSUPPORTED("The request needs a method, a URI scheme or an extension that the proxy lacks."),
  TOO_MANY_HOPS("The request has passed too many proxies, or would ring too many phones."),
  LOOP("The request came back to the proxy. A route or a forwarding leads in a circle."),
  SECURITY_AGREEMENT("The phone did not agree on security with the proxy."),
  INVALID_TOKEN("The request names a call or a registration that is not the sender's."),
  NO_TRANSACTION("The CANCEL is for a call that no longer rings."),
  OUT_OF_ORDER("The REGISTER is older than one that has been accepted."),
  DRAINING("The proxy was stopping, and took no new work."),

  NO_ROUTE("No phone, number or route matches what was dialled."),
  NOT_REGISTERED("Whoever was called has no phone that is registered and connected."),
  REALM_NOT_ALLOWED("The realm that was called takes no calls from this one."),
  RELAYING_NOT_ALLOWED("The sender may not use that route without logging in."),
  SIPS_NOT_POSSIBLE("The call asks for TLS, and the way to the callee has none."),
  NEXT_HOP_UNAVAILABLE("The PBX or carrier cannot be reached."),

  MAX_CALLS("The account already has as many calls as it may."),
  CALLS_PER_MINUTE("The account has begun as many calls in the last minute as it may."),
  IDENTITY("The caller's identity could not be signed, or failed its check."),
  FILTERED("A filter refused the request."),

  TLS_HANDSHAKE("The TLS handshake failed."),
  WEBSOCKET_HANDSHAKE("The WebSocket handshake is wrong, or is from a site that is not allowed."),
  TOO_MANY_CONNECTIONS("The proxy has no room for another connection from that address.");

  private final String label = name().toLowerCase(Locale.ROOT);
  private final String explanation;

  Reason(String explanation) {
    this.explanation = explanation;
  }

  public static Reason of(RefusalReason authenticators) {
    return valueOf(authenticators.name());
  }

  /** Returns its name for operators, such as {@code wrong_password}. */
  public String label() {
    return label;
  }

  /** Returns it in words for a support desk. */
  public String explanation() {
    return explanation;
  }
}
