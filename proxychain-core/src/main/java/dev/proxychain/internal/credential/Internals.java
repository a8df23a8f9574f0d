package dev.proxychain.internal.credential;

import static java.util.Objects.requireNonNull;

import dev.proxychain.AuthenticatedUser;
import dev.proxychain.Authenticator;
import dev.proxychain.internal.verify.AgreedDigest;
import org.jspecify.annotations.Nullable;

/** Lets the proxy read what the public types keep from applications. */
public abstract class Internals {
  private static volatile @Nullable Internals instance;

  /** {@link Authenticator} calls this when it is loaded, before it or any user can exist. */
  public static void install(Internals internals) {
    instance = internals;
  }

  public static Internals get() {
    return requireNonNull(instance);
  }

  public abstract CredentialCache cacheOf(Authenticator authenticator);

  /** Returns null if the authenticator takes no Digest. */
  public abstract @Nullable AgreedDigest agreedDigestOf(Authenticator authenticator);

  /** Returns the account that the user was checked against. */
  public abstract CachedAccount accountOf(AuthenticatedUser user);
}
