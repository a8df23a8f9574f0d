package dev.proxychain.proxy.forward;

import dev.proxychain.proxy.message.HeldRequest;
import dev.proxychain.proxy.transport.Flow;

/**
 * Names a server transaction (RFC 3261 section 17.2.3). The source is part of it, so that nobody
 * can cancel another's call, or collide with it, by repeating its branch.
 *
 * @param method INVITE for an ACK or a CANCEL, which look for that transaction
 */
public record TransactionKey(
    Flow source, String branch, String callId, long sequence, String method) {

  static TransactionKey of(HeldRequest<?> request, Flow source) {
    String method = request.method();
    return new TransactionKey(
        source,
        request.topVia().branch(),
        request.callId(),
        request.sequence(),
        method.equals("ACK") || method.equals("CANCEL") ? "INVITE" : method);
  }
}
