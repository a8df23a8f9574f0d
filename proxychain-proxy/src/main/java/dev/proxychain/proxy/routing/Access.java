package dev.proxychain.proxy.routing;

import org.jspecify.annotations.Nullable;

/**
 * On what terms a request may pass.
 *
 * @param challenged whether its sender must authenticate first
 * @param dialog the dialog whose token it bears
 */
record Access(TrustLevel level, boolean challenged, @Nullable DialogRoute dialog) {
  static Access as(TrustLevel level) {
    return new Access(level, false, null);
  }
}
