package dev.proxychain.server.internal.serve;

import dev.proxychain.internal.chain.ChainTerms;
import dev.proxychain.internal.credential.Issuer;
import java.time.Duration;

/**
 * The terms on which a server issues credentials.
 *
 * @param chainLength for an account that is not busy, while the server is not
 * @param maxChainLength however busy either is
 * @param chainLifetime the longest; each chain lasts between three quarters of it and all of it
 * @param busyRate the queries in one second from which the server counts as under load
 */
public record IssuingPolicy(
    int chainLength,
    int maxChainLength,
    Duration chainLifetime,
    Duration leaseLifetime,
    int busyRate) {
  public static final IssuingPolicy DEFAULT =
      new IssuingPolicy(
          Issuer.DEFAULT_LENGTH,
          ChainTerms.MAX_LENGTH,
          Issuer.DEFAULT_LIFETIME,
          Duration.ofHours(24),
          2000);
}
