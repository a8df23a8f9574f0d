package dev.proxychain.proxy.report;

import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.internal.sip.MalformedException;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Blanks the secrets in a message. An answer to a challenge, and a Proxychain challenge too, would
 * let its reader guess the password offline.
 */
final class Redactor {
  private static final String BLANK = "***";
  private static final Set<String> HARMLESS =
      Set.of("username", "realm", "uri", "algorithm", "qop", "nc", "stale", "v");

  // A line that starts with a blank continues the header before it.
  private static final Pattern FOLD = Pattern.compile("[\\r\\n]++[ \\t]++");
  private static final Pattern CREDENTIALS =
      Pattern.compile(
          "(?imd)(?<![^\\r\\n])([\\w-]{0,32}(?:authoriz|authentic)[\\w-]*+[ \\t]*+:)([^\\r\\n]*+)");
  // The proofs of RFC 3329 and of a cluster; and SDP's keys for media (RFC 4568, 4567, 4566 and
  // 8839).
  private static final Pattern KEYS =
      Pattern.compile(
          "(?im)(d-ver\\s*+=\\s*+|inline:|^a=key-mgmt:\\S++ |^Proxychain-Hop: |^k=|^a=ice-pwd:)[^\\s;,]++");
  private static final Pattern PASSWORD_IN_URI =
      Pattern.compile("(?i)(sips?:[^\\s:@<>]{1,256}+:)[^\\s@<>;]{1,256}+(?=@)");

  // With a forged source address, our tokens in Record-Route and Path would reach the phone.
  private static final Pattern TOKENS = Pattern.compile("(sips?:pc[dp]\\d*+-)[^\\s@]++");

  private Redactor() {}

  static String redact(String message) {
    String text = FOLD.matcher(message).replaceAll(" ");
    text =
        CREDENTIALS
            .matcher(text)
            .replaceAll(
                header ->
                    Matcher.quoteReplacement(
                        header.group(1) + " " + blank(header.group(2).strip())));
    text = KEYS.matcher(text).replaceAll("$1" + BLANK);
    text = TOKENS.matcher(text).replaceAll("$1" + BLANK);
    return PASSWORD_IN_URI.matcher(text).replaceAll("$1" + BLANK);
  }

  private static String blank(String value) {
    try {
      AuthHeader header = AuthHeader.parse(value);
      if (!AuthHeader.hasScheme(value, AuthHeader.DIGEST)
          && !AuthHeader.hasScheme(value, AuthHeader.PC)) {
        return BLANK;
      }
      var parameters = new StringJoiner(", ", header.scheme() + " ", "");
      for (String name : header.names()) {
        parameters.add(name + "=\"" + (HARMLESS.contains(name) ? header.text(name) : BLANK) + "\"");
      }
      return parameters.toString();
    } catch (MalformedException e) {
      return BLANK;
    }
  }
}
