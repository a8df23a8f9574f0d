package dev.proxychain.examples.proxy.jain;

import dev.proxychain.internal.relay.Flow;
import gov.nist.javax.sip.message.SIPRequest;
import java.util.Objects;

/**
 * Names a server transaction (RFC 3261 section 17.2.3). The source is part of it, so that nobody
 * can cancel another's call, or collide with it, by repeating its branch.
 *
 * @param method INVITE for an ACK or a CANCEL, which look for that transaction
 */
record TransactionKey(Flow source, String branch, String callId, long sequence, String method) {

  static TransactionKey of(SIPRequest request, Flow source) {
    String method = request.getMethod();
    return new TransactionKey(
        source,
        Objects.requireNonNullElse(request.getTopmostVia().getBranch(), ""),
        request.getCallId().getCallId(),
        request.getCSeq().getSeqNumber(),
        method.equals("ACK") || method.equals("CANCEL") ? "INVITE" : method);
  }
}
