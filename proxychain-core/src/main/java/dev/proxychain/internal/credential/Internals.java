package dev.proxychain.internal.credential;

import static java.util.Objects.requireNonNull;

import dev.proxychain.Arrival;
import dev.proxychain.AuthenticatedUser;
import dev.proxychain.AuthenticationListener;
import dev.proxychain.Authenticator;
import dev.proxychain.RequestView;
import dev.proxychain.Verdict;
import dev.proxychain.internal.directory.DialPlan;
import dev.proxychain.internal.directory.DirectoryEntry;
import dev.proxychain.internal.directory.Realms;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.Realm;
import dev.proxychain.internal.verify.AgreedDigest;
import org.jspecify.annotations.Nullable;

/** Lets the proxy and the adapters read what the public types keep from applications. */
public abstract class Internals {
  private static volatile @Nullable Internals instance;

  /** {@link Authenticator} calls this when it is loaded, before it or any user can exist. */
  public static void install(Internals internals) {
    instance = internals;
  }

  public static Internals get() {
    return requireNonNull(instance);
  }

  /** Has the authenticator serve every realm of its source, and let caller ids stand in. */
  public abstract Authenticator.Builder forProxy(Authenticator.Builder settings, DialPlan dialPlan);

  public abstract CredentialSupply sourceOf(Authenticator authenticator);

  public abstract Realms realmsOf(Authenticator authenticator);

  /** Returns the arrival of a request that is to be challenged in this realm, whatever it says. */
  public abstract Arrival inRealm(Arrival arrival, Realm realm);

  /** Decides on a request that the caller has seen to come from one of the trunk's sources. */
  public abstract Verdict byAddress(
      Authenticator authenticator, DirectoryEntry.Trunk trunk, RequestView request, Arrival arrival)
      throws MalformedException;

  /**
   * Tells the listener of a request that an adapter refuses before it is authenticated, and returns
   * the verdict that stands.
   */
  public abstract Verdict refuseMalformed(
      Authenticator authenticator, RequestView request, Arrival arrival, Verdict.Rejection verdict);

  public abstract AuthenticationListener listenerOf(Authenticator authenticator);

  /** Returns null if the authenticator takes no Digest. */
  public abstract @Nullable AgreedDigest agreedDigestOf(Authenticator authenticator);

  /** Returns the realms that say which numbers are the user's. */
  public abstract Realms realmsOf(AuthenticatedUser user);

  /** Returns the account that the user was checked against. */
  public abstract CachedAccount accountOf(AuthenticatedUser user);
}
