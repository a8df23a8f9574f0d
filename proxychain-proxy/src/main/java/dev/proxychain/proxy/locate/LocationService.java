package dev.proxychain.proxy.locate;

import dev.proxychain.proxy.routing.ProxyConfig;
import java.util.List;

/** A registrar's bindings, as the policy reads them. */
public interface LocationService {
  /** For a proxy that leaves registration to its upstream. */
  LocationService NONE = addressOfRecord -> List.of();

  /**
   * Returns the phones registered for a {@link ProxyConfig#addressOfRecord}, most preferred first.
   */
  List<Target> find(String addressOfRecord);
}
