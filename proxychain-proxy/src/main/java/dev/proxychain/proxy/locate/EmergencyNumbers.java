package dev.proxychain.proxy.locate;

import com.google.i18n.phonenumbers.ShortNumberInfo;
import dev.proxychain.internal.directory.RealmSettings;
import dev.proxychain.internal.directory.Realms;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.SipUri;
import java.util.Set;
import java.util.regex.Pattern;

/** Tells the calls that no limit may block. */
public final class EmergencyNumbers {
  // For a realm that has no country, and for travellers.
  private static final Set<String> EVERYWHERE = Set.of("112", "911");
  private static final Pattern SERVICE_URN = Pattern.compile("(?i)urn:service:sos(\\..*)?");

  private EmergencyNumbers() {}

  /** Returns whether a Request-URI is an emergency number in the country of the account's realm. */
  public static boolean isDialled(String requestUri, Realms realms, String accountId) {
    if (SERVICE_URN.matcher(requestUri).matches()) {
      return true;
    }
    try {
      String dialled = SipUri.parse(requestUri).dialled();
      RealmSettings settings = realms.directory().realm(realms.of(accountId).name());
      return EVERYWHERE.contains(dialled)
          || (settings != null
              && !settings.country().isEmpty()
              && dialled.matches("\\d{2,6}")
              && ShortNumberInfo.getInstance().isEmergencyNumber(dialled, settings.country()));
    } catch (MalformedException e) {
      return false;
    }
  }
}
