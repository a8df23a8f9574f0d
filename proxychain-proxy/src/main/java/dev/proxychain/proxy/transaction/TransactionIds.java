package dev.proxychain.proxy.transaction;

import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.internal.bytes.Fields;
import dev.proxychain.proxy.message.SipMessage;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.transport.Flow;
import java.security.SecureRandom;

/**
 * Names transactions by a keyed 64-bit hash of what identifies them, so that one that has finished
 * keeps no text. The key is secret, so nobody can aim at another's transaction. Not thread-safe.
 */
public final class TransactionIds {
  private final byte[] key = Bytes16.random(new SecureRandom()).toByteArray();

  /**
   * Names a request's server transaction (RFC 3261 section 17.2.3); for ACK and CANCEL, that of
   * their INVITE. The source stands in for sent-by, so that nobody can cancel another's call by
   * repeating its branch. Call-ID and CSeq tell apart the requests of RFC 2543, which have no
   * branch.
   */
  public long server(SipRequest request, Flow source) {
    return fields(
            request, request.via().branch(), request.followsInvite() ? "INVITE" : request.method())
        .bytes(source.remote().getAddress().getAddress())
        .eightBytes((long) source.listener().id() << Integer.SIZE | source.remote().getPort())
        .eightBytes(source.connection())
        .sipHash(key);
  }

  /** Names a client transaction, from its request or a response (RFC 3261 section 17.1.3). */
  long client(SipMessage message, String branch, String method) {
    return fields(message, branch, method).sipHash(key);
  }

  private static Fields fields(SipMessage message, String branch, String method) {
    return Fields.ofSize(160)
        .text(branch)
        .text(message.callId())
        .text(method)
        .eightBytes(message.sequence());
  }
}
