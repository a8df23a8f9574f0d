package dev.proxychain;

/**
 * Lets a user who has logged in use an address that is not the account's own. Set one for cameras
 * that write their IP address in From, trunks that show any caller ID, or logins under another
 * name.
 *
 * <pre>{@code
 * AddressPolicy trunks = (user, address, request) -> trunkNames.contains(user.username());
 * Authenticator.builder().addressPolicy(AddressPolicy.ownNameAtAnyHost().or(trunks));
 * }</pre>
 *
 * <p>Whoever may use an address can pose as its owner and, in a REGISTER, take that owner's calls.
 * So {@link AuthenticatedUser#address} stays empty for it, and nothing is signed in its name.
 *
 * <p>A policy is not asked about the account's own addresses, which always pass, nor about one of
 * another realm of the same source, which never does unless it is a caller ID that starts with a
 * plus. It runs on a SIP thread and must not block. If it throws, the request gets 503.
 */
@FunctionalInterface
public interface AddressPolicy {
  /** Returns whether the user may use the address in this request. */
  boolean allows(AuthenticatedUser user, SipAddress address, RequestView request);

  /** Returns the default, which allows nothing more. */
  static AddressPolicy strict() {
    return (user, address, request) -> false;
  }

  /** Allows {@code sip:NAME@HOST} for the account's name and any host, also in a REGISTER. */
  static AddressPolicy ownNameAtAnyHost() {
    return (user, address, request) ->
        !address.host().isEmpty() && address.user().equals(user.username());
  }

  /** Allows every user any From. A REGISTER still needs an address of the account's own. */
  static AddressPolicy anyCallerId() {
    // SIP methods are case-sensitive, but some registrars are not.
    return (user, address, request) -> !request.method().equalsIgnoreCase("REGISTER");
  }

  /** Returns a policy that allows what this one or the other does. */
  default AddressPolicy or(AddressPolicy other) {
    return (user, address, request) ->
        allows(user, address, request) || other.allows(user, address, request);
  }
}
