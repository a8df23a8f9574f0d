package dev.proxychain.server;

import static java.util.Objects.requireNonNull;

import dev.proxychain.server.internal.admin.LimitFields;
import dev.proxychain.server.internal.admin.RealmFields;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The settings to give a realm in {@link Provisioning#addRealm} or {@link
 * Provisioning#changeRealm}, which checks them. What is not named keeps its value, and a list
 * replaces the whole of the one before. It is not thread-safe.
 */
public final class RealmChange {
  private @Nullable List<String> domains;
  private @Nullable String country;
  private @Nullable List<String> callers;
  private LimitFields limits = LimitFields.NONE;

  /** Names nothing yet. */
  public RealmChange() {}

  /** Sets the hosts that count as it besides its name. A host has one realm. */
  public RealmChange domains(List<String> domains) {
    this.domains = List.copyOf(domains);
    return this;
  }

  /** Sets the ISO 3166 code by which national numbers are read, such as US; empty for none. */
  public RealmChange country(String country) {
    this.country = requireNonNull(country);
    return this;
  }

  /** Sets the realms that may call its extensions, or {@code *} for all. */
  public RealmChange callers(List<String> callers) {
    this.callers = List.copyOf(callers);
    return this;
  }

  /** Sets how many calls an account with no limit of its own may make at one time. */
  public RealmChange maxCalls(CallLimit limit) {
    limits = limits.withMaxCalls(limit.value);
    return this;
  }

  /** Sets how many calls an account with no limit of its own may start in a minute. */
  public RealmChange callsPerMinute(CallLimit limit) {
    limits = limits.withCallsPerMinute(limit.value);
    return this;
  }

  RealmFields fields() {
    return new RealmFields(domains, country, callers, limits);
  }
}
