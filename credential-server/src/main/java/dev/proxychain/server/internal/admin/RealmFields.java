package dev.proxychain.server.internal.admin;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a realm that a request names; null for one that it does not.
 *
 * @param country an ISO 3166 code in any case, or empty for none
 * @param callers realms that exist, or {@link RealmSettings#ANY_CALLER}
 */
public record RealmFields(
    @Nullable List<String> domains,
    @Nullable String country,
    @Nullable List<String> callers,
    LimitFields limits) {
  public static final RealmFields NONE = new RealmFields(null, null, null);

  /** Names no limit. */
  public RealmFields(
      @Nullable List<String> domains, @Nullable String country, @Nullable List<String> callers) {
    this(domains, country, callers, LimitFields.NONE);
  }
}
