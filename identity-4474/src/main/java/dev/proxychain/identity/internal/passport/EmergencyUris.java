package dev.proxychain.identity.internal.passport;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.SipUri;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;

/** Tells an emergency call by its Request-URI. To does not count, since nobody routes by it. */
public final class EmergencyUris {
  /** What every mobile phone takes for an emergency number, and 911 as some PBXs spell it. */
  public static final EmergencyUris STANDARD =
      new EmergencyUris(Set.of("112", "911", "1911", "+1911"));

  private static final Pattern SERVICE =
      Pattern.compile("urn:service:sos(\\..*)?", Pattern.CASE_INSENSITIVE);

  private final Set<String> numbers;

  private EmergencyUris(Set<String> numbers) {
    this.numbers = numbers;
  }

  public EmergencyUris and(Collection<String> more) {
    Set<String> all = new HashSet<>(numbers);
    for (String number : more) {
      String digits = Party.digitsOf(number);
      if (digits == null) {
        throw new IllegalArgumentException("'" + number + "' is not a number, such as 999");
      }
      all.add(number.startsWith("+") ? "+" + digits : digits);
    }
    return new EmergencyUris(all);
  }

  public boolean include(String requestUri) {
    return numbers.contains(dialled(requestUri)) || SERVICE.matcher(requestUri).matches();
  }

  /** Returns the number in a Request-URI as it is dialled, or nothing. */
  public static String dialled(String requestUri) {
    try {
      return SipUri.parse(requestUri).dialled();
    } catch (MalformedException e) {
      return "";
    }
  }
}
