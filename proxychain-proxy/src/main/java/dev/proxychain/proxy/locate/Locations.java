package dev.proxychain.proxy.locate;

import dev.proxychain.proxy.routing.Site;
import java.util.List;

/** A registrar's bindings, as the policy reads them. */
public interface Locations {
  /** For a proxy that leaves registration to its upstream. */
  Locations NONE = addressOfRecord -> List.of();

  /** Returns the phones registered for a {@link Site#addressOfRecord}, most preferred first. */
  List<Target> find(String addressOfRecord);
}
