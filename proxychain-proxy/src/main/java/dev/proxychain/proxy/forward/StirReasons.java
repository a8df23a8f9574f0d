package dev.proxychain.proxy.forward;

import dev.proxychain.identity.internal.passport.VerdictHeaders;
import dev.proxychain.proxy.message.SipMessage;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.message.SipResponse;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tells the signer of a call that went on why its signature failed (RFC 9410). The cause goes out
 * in our Via and comes back with each response, so that nothing need be remembered.
 */
public final class StirReasons {
  private static final String SIGNATURE = "([\\w-]{86})";
  private static final Pattern IN_REASON =
      Pattern.compile(
          "STIR;cause=(4\\d\\d);text=\"([A-Za-z ]{1,40})\"(?:;ppi=\"\\.\\." + SIGNATURE + "\")?");
  // The same as one token.
  private static final Pattern IN_VIA =
      Pattern.compile("(4\\d\\d)\\.([A-Za-z_]{1,40})(?:\\." + SIGNATURE + ")?");

  private StirReasons() {}

  /** Returns the parameter for our Via, which is empty unless a verifier has left its Reason. */
  static String viaParameter(SipRequest request) {
    for (String reason : request.headers("Reason")) {
      Matcher parts = IN_REASON.matcher(reason);
      if (parts.matches()) {
        return ";stir=%s.%s".formatted(parts.group(1), parts.group(2).replace(' ', '_'))
            + (parts.group(3) == null ? "" : "." + parts.group(3));
      }
    }
    return "";
  }

  /** Adds the Reason that our Via calls for, unless a later verifier has given one. */
  public static void addTo(SipResponse response) {
    if (response.via().hasStirCause() && !hasReason(response)) {
      Matcher parts = IN_VIA.matcher(String.valueOf(response.via().parameter("stir")));
      if (parts.matches()) {
        response.add(
            "Reason",
            "STIR;cause=%s;text=\"%s\"".formatted(parts.group(1), parts.group(2).replace('_', ' '))
                + (parts.group(3) == null ? "" : ";ppi=\".." + parts.group(3) + '"'));
      }
    }
  }

  private static boolean hasReason(SipMessage message) {
    return message.headers("Reason").stream().anyMatch(VerdictHeaders::isStirReason);
  }
}
