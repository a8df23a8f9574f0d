package dev.proxychain.internal.digest;

import dev.proxychain.DigestQop;
import dev.proxychain.RequestView;
import java.util.HexFormat;

/**
 * What a response covers besides HA1 (RFC 7616 section 3.4.1), each value exactly as it was sent.
 * The last three are empty when there is no {@code qop}, as in RFC 2069.
 */
public record DigestInput(
    DigestHash hash, String nonce, String uri, String qop, String nonceCount, String clientNonce) {

  /** Returns the response of plain Digest. */
  public byte[] response(byte[] ha1, RequestView request) {
    return response(ha1, request, "");
  }

  /** Returns the response with more at the end of A2, as RFC 3329's {@code d-ver} has. */
  public byte[] response(byte[] ha1, RequestView request, String endOfA2) {
    return hash.hash(HexFormat.of().formatHex(ha1) + ":" + nonce + afterNonce(request, endOfA2));
  }

  /** Returns the same response from the state of the lease that starts the nonce. */
  public byte[] leasedResponse(byte[] state, RequestView request) {
    return leasedResponse(state, request, "");
  }

  public byte[] leasedResponse(byte[] state, RequestView request, String endOfA2) {
    return hash.finish(state, nonce.substring(hash.prefixLength()) + afterNonce(request, endOfA2));
  }

  private String afterNonce(RequestView request, String endOfA2) {
    String a2 = request.method() + ":" + uri;
    if (qop.equalsIgnoreCase(DigestQop.AUTH_INT.token())) {
      a2 += ":" + hash.hex(request.body());
    }
    if (!endOfA2.isEmpty()) {
      a2 += ":" + endOfA2;
    }
    return qop.isEmpty()
        ? ":" + hash.hex(a2)
        : ":" + nonceCount + ":" + clientNonce + ":" + qop + ":" + hash.hex(a2);
  }
}
