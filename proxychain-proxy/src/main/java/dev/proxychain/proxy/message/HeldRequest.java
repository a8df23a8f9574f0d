package dev.proxychain.proxy.message;

import dev.proxychain.internal.sip.ResponseTags;
import dev.proxychain.internal.table.Weighed;
import dev.proxychain.proxy.routing.RoutingDecision;
import org.jspecify.annotations.Nullable;

/**
 * A request as an engine has read it.
 *
 * @param <R> the implementing class
 */
public interface HeldRequest<R extends HeldRequest<R>>
    extends HeldMessage, EditableRequest, Weighed {
  boolean hasToTag();

  /**
   * Records in the top Via where the request came from, in place of what its sender claimed.
   *
   * @param received null for none
   * @param port the source port, for a Via that asks for it (RFC 3581)
   */
  void stamp(@Nullable String received, int port);

  R copy();

  /** Returns our own response, with a To tag from {@code tags} unless To has one. */
  byte[] response(RoutingDecision.Reply reply, ResponseTags tags);
}
