package dev.proxychain.proxy.identity;

import dev.proxychain.AuthenticatedUser;
import dev.proxychain.RequestView;
import dev.proxychain.identity.internal.passport.EmergencyUris;
import dev.proxychain.internal.credential.Internals;
import dev.proxychain.proxy.locate.EmergencyNumbers;
import dev.proxychain.proxy.routing.Admission;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The calls that go on whatever fails: by the operator's numbers, country, or the caller's realm.
 */
public final class EmergencyCalls {
  public static final EmergencyCalls STANDARD = new EmergencyCalls(List.of(), null);

  private final EmergencyUris listed;
  private final @Nullable Country country;

  public EmergencyCalls(List<String> numbers, @Nullable Country country) {
    this.listed = EmergencyUris.STANDARD.and(numbers);
    this.country = country;
  }

  /** Returns whether this Request-URI is an emergency's, whoever calls. */
  public boolean include(String uri) {
    return listed.include(uri)
        || (country != null && EmergencyNumbers.isDialledIn(country.code(), uri));
  }

  boolean include(RequestView request, Admission admission) {
    String uri = request.requestUri();
    AuthenticatedUser user = admission.user();
    return include(uri)
        || (user != null
            && EmergencyNumbers.isDialled(
                uri, Internals.get().realmsOf(user), admission.account()));
  }
}
