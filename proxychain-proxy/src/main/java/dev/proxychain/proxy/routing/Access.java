package dev.proxychain.proxy.routing;

import dev.proxychain.proxy.token.Branches;
import dev.proxychain.proxy.token.HopProof;
import org.jspecify.annotations.Nullable;

/**
 * On what terms a request may pass.
 *
 * @param challenged whether its sender must authenticate first
 * @param dialog the dialog whose token it bears
 * @param spiral what it was on its last pass through this proxy
 * @param proof that another proxy of the cluster has admitted it
 */
record Access(
    TrustLevel level,
    boolean challenged,
    @Nullable DialogRoute dialog,
    Branches.@Nullable Spiral spiral,
    @Nullable HopProof proof) {
  Access(TrustLevel level, boolean challenged, @Nullable DialogRoute dialog) {
    this(level, challenged, dialog, null, null);
  }

  Access with(@Nullable HopProof proof) {
    return new Access(level, challenged, dialog, spiral, proof);
  }

  static Access as(TrustLevel level) {
    return new Access(level, false, null);
  }
}
