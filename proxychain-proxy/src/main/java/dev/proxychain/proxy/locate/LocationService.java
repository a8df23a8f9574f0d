package dev.proxychain.proxy.locate;

import dev.proxychain.internal.sip.SipUri;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A proxy's bindings, as routing reads them. */
public interface LocationService {
  /** Returns the devices that are registered here for an address, most preferred first. */
  List<Target> find(SipUri address);

  /** Returns the one device whose Contact this is, or null. */
  @Nullable Target withContact(String uri);

  /** Returns every flow that is registered for one of our users' addresses, also at an upstream. */
  List<Target> flowsOf(String user);
}
