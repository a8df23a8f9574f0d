package dev.proxychain.client;

/**
 * When a {@link CredentialClient} asks its server: see {@link CredentialClient.Builder#fetching}.
 * Keep the default in service, since the others make requests wait and get through an outage worse.
 */
public enum Fetching {
  /** When a request needs credentials, and also before they run out or expire. The default. */
  PREFETCH,
  /** Only when a request needs credentials. */
  ON_DEMAND,
  /**
   * For every request, as a proxy with ordinary Digest asks its database. This is a baseline for
   * benchmarks: it keeps no Digest state, and no request is admitted while no server answers.
   */
  EVERY_REQUEST
}
