package dev.proxychain.proxy.token;

import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.internal.bytes.Fields;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.proxy.locate.Member;
import dev.proxychain.proxy.message.HeaderName;
import dev.proxychain.proxy.message.SipRequest;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Shows that another proxy of the cluster has admitted exactly this request. Its MAC covers the
 * request line, the branch, the body and every header but Via, under a key for one sender and one
 * receiver. A copy is therefore no more than a retransmission.
 *
 * @param purpose a phone chooses the later Routes of a request in a dialog, so the proof of such a
 *     request must not vouch for a {@link DeviceRoute} among them
 * @param party whose share of the tables the request took at the sender
 */
public record HopProof(Purpose purpose, int party) {
  public static final String HEADER = "Proxychain-Hop";

  private static final String KIND = "1-";
  private static final int LENGTH = Long.BYTES + Integer.BYTES + Bytes16.LENGTH;
  // Retransmissions take up to 32 s, and the rest is for clocks that differ.
  private static final long MAX_AGE_MILLIS = Duration.ofMinutes(2).toMillis();

  /** Why the request goes to the other proxy. */
  public enum Purpose {
    DEVICE,
    DIALOG
  }

  /** Adds the proof to a request that is otherwise ready to send, with this branch in our Via. */
  public void addTo(SipRequest request, String branch, Member receiver) throws MalformedException {
    addTo(request, branch, receiver, System.currentTimeMillis());
  }

  void addTo(SipRequest request, String branch, Member receiver, long nowMillis)
      throws MalformedException {
    byte[] proof =
        ByteBuffer.allocate(LENGTH)
            .putLong(nowMillis)
            .putInt(party)
            .put(mac(request, branch, nowMillis, receiver.sendKey()))
            .array();
    request.replace(HEADER, KIND + Base64.getUrlEncoder().withoutPadding().encodeToString(proof));
  }

  public static boolean isIn(SipRequest request) {
    return !request.headers(HEADER).isEmpty();
  }

  /** Returns the request's proof, or null unless the sender made it lately, for this purpose. */
  public static @Nullable HopProof check(SipRequest request, Purpose purpose, Member sender) {
    List<String> values = request.headers(HEADER);
    ByteBuffer in = values.size() == 1 ? TokenSigner.decode(KIND, values.get(0)) : null;
    if (in == null || in.remaining() != LENGTH) {
      return null;
    }
    long nowMillis = System.currentTimeMillis();
    long madeAt = in.getLong();
    var proof = new HopProof(purpose, in.getInt());
    byte[] mac = new byte[Bytes16.LENGTH];
    in.get(mac);
    return madeAt > nowMillis - MAX_AGE_MILLIS
            && madeAt < nowMillis + MAX_AGE_MILLIS
            && MessageDigest.isEqual(
                mac, proof.mac(request, request.via().branch(), madeAt, sender.receiveKey()))
        ? proof
        : null;
  }

  private byte[] mac(SipRequest request, String branch, long madeAt, Bytes16 key) {
    // The receiver writes in Via where the request came from.
    SipRequest covered = request.copy();
    covered.remove(HeaderName.VIA);
    covered.remove(HEADER);
    return Fields.of(purpose.name())
        .eightBytes(madeAt)
        .eightBytes(party)
        .text(branch)
        .bytes(covered.encode())
        .mac(key)
        .toByteArray();
  }
}
