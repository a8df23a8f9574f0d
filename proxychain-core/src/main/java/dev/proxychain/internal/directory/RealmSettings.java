package dev.proxychain.internal.directory;

import java.util.List;

/**
 * A realm as its operator defines it.
 *
 * @param name as in challenges; also the default realm has its own here
 * @param domains the hosts that count as it besides its name
 * @param country the ISO 3166 code by which national numbers are read, or empty
 * @param callers the realms that may call its extensions, or {@link #ANY_CALLER}
 * @param limits for each of its accounts that has none of its own
 */
public record RealmSettings(
    String name, List<String> domains, String country, List<String> callers, CallLimits limits) {
  public static final String ANY_CALLER = "*";

  /** The most domains, and the most callers, of one realm. */
  public static final int MAX_LISTED = 256;

  public RealmSettings {
    domains = List.copyOf(domains);
    callers = List.copyOf(callers);
  }

  /** Makes one with no limits. */
  public RealmSettings(String name, List<String> domains, String country, List<String> callers) {
    this(name, domains, country, callers, CallLimits.NONE);
  }

  public static RealmSettings named(String name) {
    return new RealmSettings(name, List.of(), "", List.of(), CallLimits.NONE);
  }

  public RealmSettings withCallers(List<String> callers) {
    return new RealmSettings(name, domains, country, callers, limits);
  }

  public RealmSettings withLimits(CallLimits limits) {
    return new RealmSettings(name, domains, country, callers, limits);
  }
}
