package dev.proxychain.examples.samples;

import dev.proxychain.AddressPolicy;
import dev.proxychain.Authenticator;
import dev.proxychain.CredentialSource;
import java.util.Set;

/** Admits cameras that write their IP address in From and To, and trunks with any caller ID. */
final class AllowMoreAddresses {
  private AllowMoreAddresses() {}

  static Authenticator authenticator(CredentialSource credentials, Set<String> trunks) {
    // sample: address-policy
    AddressPolicy trunksShowAnyCallerId =
        (user, address, request) ->
            trunks.contains(user.username()) && request.method().equals("INVITE");
    var policy = AddressPolicy.ownNameAtAnyHost().or(trunksShowAnyCallerId);
    var authenticator =
        Authenticator.builder().credentials(credentials).addressPolicy(policy).build();
    // end
    return authenticator;
  }
}
