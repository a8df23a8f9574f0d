package dev.proxychain.internal.directory;

import java.net.InetAddress;
import java.util.List;

/**
 * What an account may do, apart from its secrets and its numbers.
 *
 * @param aliases its addresses besides its own
 * @param sources the networks that it may send from; none for anywhere
 * @param callerId asserted when it shows what it does not own, or {@link NumberRange#NONE}
 * @param contact where an account with no secret is reached, as in {@code
 *     sip:192.0.2.10:5060;transport=tcp}; empty for all others
 * @param limits its own; see {@link Realms#limitsOf} for those in force
 */
public record Profile(
    List<String> aliases, List<Cidr> sources, long callerId, String contact, CallLimits limits) {
  public static final Profile PLAIN = new Profile(List.of(), List.of(), NumberRange.NONE, "");
  public static final int MAX_SOURCES = 64;

  public Profile {
    aliases = List.copyOf(aliases);
    sources = List.copyOf(sources);
  }

  /** Makes one with no limits of its own. */
  public Profile(List<String> aliases, List<Cidr> sources, long callerId, String contact) {
    this(aliases, sources, callerId, contact, CallLimits.NONE);
  }

  public Profile withLimits(CallLimits limits) {
    return limits.equals(this.limits)
        ? this
        : new Profile(aliases, sources, callerId, contact, limits);
  }

  public static Profile withAliases(List<String> aliases) {
    return aliases.isEmpty() ? PLAIN : new Profile(aliases, List.of(), NumberRange.NONE, "");
  }

  public boolean hasOnlyAliases() {
    return sources.isEmpty()
        && callerId == NumberRange.NONE
        && contact.isEmpty()
        && limits.equals(CallLimits.NONE);
  }

  public boolean allowsSource(InetAddress address) {
    return sources.isEmpty() || sources.stream().anyMatch(network -> network.contains(address));
  }
}
