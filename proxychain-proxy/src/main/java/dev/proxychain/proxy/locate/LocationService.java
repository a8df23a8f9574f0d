package dev.proxychain.proxy.locate;

import dev.proxychain.internal.sip.Realm;
import dev.proxychain.internal.sip.SipUri;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A proxy's bindings, as routing reads them. */
public interface LocationService {
  /** Returns the devices that are registered for an address, most preferred first. */
  List<Target> find(SipUri address, Realm realm);

  /** Returns the devices of the accounts that have the address as an alias, up to a limit. */
  List<Target> holdersOf(SipUri alias, Realm realm, int limit);

  /** Returns the realm's one device whose Contact this is, or null. */
  @Nullable Target withContact(String uri, Realm realm);

  /** Returns the device that another proxy of the cluster asks for, wherever it is now, or null. */
  @Nullable Target device(String address, long device);

  /**
   * Returns every flow that is registered here for an account's own address, also at an upstream.
   */
  List<Target> flowsOf(String accountId);
}
