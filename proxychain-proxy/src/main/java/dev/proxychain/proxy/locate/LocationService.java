package dev.proxychain.proxy.locate;

import dev.proxychain.internal.sip.Realm;
import dev.proxychain.internal.sip.SipUri;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A proxy's bindings, as routing reads them. */
public interface LocationService {
  /** Returns the devices that are registered here for an address, most preferred first. */
  List<Target> find(SipUri address, Realm realm);

  /** Returns the devices of the accounts that have the address as an alias, up to a limit. */
  List<Target> holdersOf(SipUri alias, Realm realm, int limit);

  /** Returns the realm's one device whose Contact this is, or null. */
  @Nullable Target withContact(String uri, Realm realm);

  /** Returns every flow that is registered for an account's own address, also at an upstream. */
  List<Target> flowsOf(String accountId);
}
