package dev.proxychain.server.internal.proxy;

import java.util.List;

/**
 * Which accounts a proxy may fetch.
 *
 * @param homeOnly whether only its home users
 * @param realms only theirs, or if there are none those of any realm; some may have been removed
 */
public record Restriction(boolean homeOnly, List<String> realms) {
  public static final Restriction NONE = new Restriction(false, List.of());
  public static final int MAX_REALMS = 10_000;

  public Restriction {
    realms = realms.stream().distinct().sorted().toList();
  }
}
