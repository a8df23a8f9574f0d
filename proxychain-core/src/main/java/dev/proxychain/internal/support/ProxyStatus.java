package dev.proxychain.internal.support;

import java.util.List;

/**
 * A proxy's health.
 *
 * @param listeners as in {@code udp://192.0.2.10:5060}
 * @param calls in progress; -1 from a stateless proxy, which cannot know
 * @param problems what is wrong now, a sentence each
 * @param certificates those that it shows or signs with, but for its bundle's
 * @param minutes the last hour, oldest first; the last is still under way
 */
public record ProxyStatus(
    State state,
    long startedMillis,
    List<String> listeners,
    int bindings,
    int calls,
    List<String> problems,
    List<Certificate> certificates,
    List<Minute> minutes) {

  /** Whether it takes new calls. The order is on the wire. */
  public enum State {
    STARTING,
    READY,
    DRAINING
  }

  /**
   * A certificate that will expire.
   *
   * @param use such as {@code TLS}
   */
  public record Certificate(String use, long expiresMillis) {}

  /** The calls that began, and the requests that were refused, in a minute of Unix time. */
  public record Minute(long epochMinute, int calls, int refusals) {}
}
