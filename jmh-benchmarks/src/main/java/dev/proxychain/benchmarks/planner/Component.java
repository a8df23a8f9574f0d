package dev.proxychain.benchmarks.planner;

/** The parts of a proxy's CPU for one call: Shen et al.'s figure 9, and ours after it. */
enum Component {
  UDP_DATA,
  TCP_DATA,
  TLS_ENCRYPTION,
  // A challenge is three more messages, so its cost follows the transport.
  DIGEST_OVER_UDP,
  DIGEST_OVER_TCP,
  DIGEST_OVER_TLS,
  TCP_ACCEPT,
  TCP_CONNECT,
  TLS_ACCEPT_FULL,
  TLS_ACCEPT_MUTUAL,
  TLS_ACCEPT_RESUMED,
  TLS_CONNECT_FULL,
  TLS_CONNECT_MUTUAL,
  TLS_CONNECT_RESUMED,
  PROXYCHAIN,
  FETCH_ON_EVERY_CALL,
  SIGNING,
  VERIFYING
}
