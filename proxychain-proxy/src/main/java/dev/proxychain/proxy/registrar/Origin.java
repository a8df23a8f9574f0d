package dev.proxychain.proxy.registrar;

import dev.proxychain.proxy.locate.Member;
import org.jspecify.annotations.Nullable;

/**
 * When and where in a cluster a binding was registered.
 *
 * @param holder the proxy that took the REGISTER, or null for this one
 * @param removal whether that REGISTER ended the binding, which a third proxy may still hold
 */
record Origin(long atMillis, @Nullable Member holder, boolean removal) {
  /** That of every binding of a proxy on its own. */
  static final Origin UNSHARED = new Origin(0, null, false);

  static Origin here(long atMillis) {
    return atMillis == 0 ? UNSHARED : new Origin(atMillis, null, false);
  }

  boolean isAtAProxyThatIsDown() {
    return holder != null && !holder.isUp();
  }

  boolean hasSameHolder(Origin other) {
    return other.holder == null ? holder == null : isAt(other.holder);
  }

  /** Returns whether it is that of the proxy at this member's address, in any of its runs. */
  boolean isAt(Member member) {
    return holder != null && holder.flow().equals(member.flow());
  }
}
