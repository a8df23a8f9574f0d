package dev.proxychain.server.internal.realm;

import dev.proxychain.internal.sip.IpLiterals;
import dev.proxychain.internal.sip.Syntax;
import java.util.regex.Pattern;

/** The hosts that a realm can be named for, or have as domains. */
public final class Hostnames {
  public static final int MAX_LENGTH = 253;
  public static final String RULE =
      "a host name of up to "
          + MAX_LENGTH
          + " characters or an IP address, such as sip.example.com";

  private static final Pattern NAME = Pattern.compile("\\w[\\w-]{0,62}(\\.\\w[\\w-]{0,62})*");
  private static final Pattern IPV6 = Pattern.compile("\\[[\\p{XDigit}:.]+]");

  private Hostnames() {}

  public static boolean isValid(String host) {
    return host.length() <= MAX_LENGTH
        && (NAME.matcher(host).matches()
            || (IPV6.matcher(host).matches() && IpLiterals.parse(host) != null));
  }

  /** Returns the one spelling of a host: in lower case, and with no dot at its end. */
  public static String normalize(String host) {
    return Syntax.lowerCase(host.endsWith(".") ? host.substring(0, host.length() - 1) : host);
  }
}
