package dev.proxychain.internal.agent;

import dev.proxychain.internal.digest.DigestHash;
import dev.proxychain.internal.digest.Ha1Kind;
import dev.proxychain.internal.digest.Ha1Set;
import org.jspecify.annotations.Nullable;

/** A name for one realm, and its password or else its HA1 values. */
public record DigestLogin(String username, String realm, @Nullable String password, Ha1Set hashes) {
  /** The realm of a login that takes its realm from the challenge. No real one is empty. */
  public static final String ANY_REALM = "";

  public DigestLogin(String username, String realm, String password) {
    this(username, realm, password, Ha1Set.EMPTY);
  }

  DigestLogin in(String challenging) {
    return new DigestLogin(username, challenging, password, hashes);
  }

  /** Returns null if the login has no secret for this algorithm. */
  public byte @Nullable [] ha1(DigestHash hash) {
    return password != null
        ? hash.ha1(username, realm, password)
        : hashes.get(Ha1Kind.of(hash, false));
  }

  @Override
  public String toString() {
    return username + "@" + realm;
  }
}
