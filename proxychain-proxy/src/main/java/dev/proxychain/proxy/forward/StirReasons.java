package dev.proxychain.proxy.forward;

import dev.proxychain.identity.internal.passport.VerdictHeaders;
import dev.proxychain.proxy.message.SipMessage;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.message.SipResponse;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tells the signer of a call that went on why its signature failed (RFC 9410). The cause goes out
 * in our Via and comes back with each response, so that nothing need be remembered.
 */
public final class StirReasons {
  private static final Pattern CAUSE = Pattern.compile("STIR;cause=(4\\d\\d)(;.*)?");
  private static final Map<String, String> TEXTS =
      Map.of(
          "403", "Stale Date Or Replay",
          "436", "Bad Identity Info",
          "437", "Unsupported Credential",
          "438", "Invalid Identity Header");

  private StirReasons() {}

  /** Returns the parameter for our Via, which is empty unless a verifier has left its Reason. */
  static String viaParameter(SipRequest request) {
    for (String reason : request.headers("Reason")) {
      Matcher cause = CAUSE.matcher(reason);
      if (cause.matches()) {
        return ";stir=" + cause.group(1);
      }
    }
    return "";
  }

  /** Adds the Reason that our Via calls for, unless a later verifier has given one. */
  public static void addTo(SipResponse response) {
    if (response.via().hasStirCause() && !hasReason(response)) {
      String cause = response.via().parameter("stir");
      String text = TEXTS.get(cause);
      if (text != null) {
        response.add("Reason", "STIR;cause=" + cause + ";text=\"" + text + '"');
      }
    }
  }

  private static boolean hasReason(SipMessage message) {
    return message.headers("Reason").stream().anyMatch(VerdictHeaders::isStirReason);
  }
}
