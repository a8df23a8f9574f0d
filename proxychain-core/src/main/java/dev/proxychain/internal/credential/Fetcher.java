package dev.proxychain.internal.credential;

import java.util.concurrent.CompletableFuture;

/** Fetches grants from an issuer. */
public interface Fetcher {
  /**
   * Asks without blocking. The result completes within a bounded time, exceptionally if no issuer
   * answers, and the fetcher reports that cause itself.
   */
  CompletableFuture<Grant> fetch(Query query);
}
