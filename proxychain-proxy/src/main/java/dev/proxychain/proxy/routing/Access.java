package dev.proxychain.proxy.routing;

import dev.proxychain.proxy.token.Branches;
import org.jspecify.annotations.Nullable;

/**
 * On what terms a request may pass.
 *
 * @param challenged whether its sender must authenticate first
 * @param dialog the dialog whose token it bears
 * @param spiral what it was on its last pass through this proxy
 */
record Access(
    TrustLevel level,
    boolean challenged,
    @Nullable DialogRoute dialog,
    Branches.@Nullable Spiral spiral) {
  Access(TrustLevel level, boolean challenged, @Nullable DialogRoute dialog) {
    this(level, challenged, dialog, null);
  }

  static Access as(TrustLevel level) {
    return new Access(level, false, null);
  }
}
