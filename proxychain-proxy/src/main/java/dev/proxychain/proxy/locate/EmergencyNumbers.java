package dev.proxychain.proxy.locate;

import com.google.i18n.phonenumbers.ShortNumberInfo;
import dev.proxychain.identity.internal.passport.EmergencyUris;
import dev.proxychain.internal.directory.RealmSettings;
import dev.proxychain.internal.directory.Realms;

/** Tells the calls that no limit may block. */
public final class EmergencyNumbers {
  private EmergencyNumbers() {}

  /** Returns whether a Request-URI is an emergency number in the country of the account's realm. */
  public static boolean isDialled(String requestUri, Realms realms, String accountId) {
    RealmSettings settings = realms.directory().realm(realms.of(accountId).name());
    return EmergencyUris.STANDARD.include(requestUri)
        || (settings != null && isDialledIn(settings.country(), requestUri));
  }

  /** Returns whether it is one of the country's own. The country may be empty. */
  public static boolean isDialledIn(String country, String requestUri) {
    String dialled = EmergencyUris.dialled(requestUri);
    return !country.isEmpty()
        && dialled.matches("\\d{2,6}")
        && ShortNumberInfo.getInstance().isEmergencyNumber(dialled, country);
  }
}
