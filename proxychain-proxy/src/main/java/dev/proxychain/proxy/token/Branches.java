package dev.proxychain.proxy.routing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.RequestView;
import dev.proxychain.proxy.locate.Target;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Listeners;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * The branch in our Via. It carries the way back, so that a response needs no state and cannot be
 * steered, and a mark by which a loop is told from a spiral (RFC 5393 section 4.2).
 */
final class Branches {
  private static final String COOKIE = "z9hG4bK";
  private static final int MARK_LENGTH = 12;
  private static final String KIND = "1-";
  private static final String SPIRAL_PARAMETER = "spiral";
  private static final String SPIRAL_KIND = "pcs1-";

  private final TokenSigner seal;
  private final Listeners listeners;

  Branches(TokenSigner seal, Listeners listeners) {
    this.seal = seal;
    this.listeners = listeners;
  }

  /** Hashes what routing depends on. An INVITE shares it with its CANCEL and its failure's ACK. */
  String loopMark(Envelope request, RouteSet routes) {
    long mark =
        seal.mark(
            "loop", routes.requestUri(), routes.token(), request.callId(), request.sequence());
    return HexFormat.of().toHexDigits(mark).substring(0, MARK_LENGTH);
  }

  static boolean hasLooped(RequestView request, String loopMark) {
    String start = COOKIE + loopMark;
    for (String via : request.headers("Via")) {
      if (via.contains(start)) {
        return true;
      }
    }
    return false;
  }

  /** Returns the same branch for the same request, target and attempt (RFC 3261 section 16.11). */
  String issue(Envelope request, Admission admission, Target target, int attempt) {
    Flow back = admission.sender().reply();
    ByteBuffer content = ByteBuffer.allocate(Flow.MAX_BYTES + Long.BYTES);
    back.writeTo(content);
    ByteBuffer where = ByteBuffer.allocate(Flow.MAX_BYTES + Integer.BYTES).putInt(attempt);
    target.flow().writeTo(where);
    content.putLong(
        seal.mark(
            "fork",
            where.array(),
            request.viaParameter("branch"),
            request.fromTag(),
            target.requestUri()));
    String mark = admission.loopMark();
    return COOKIE + mark + seal.close(KIND, content, mark, request.callId(), request.sequence());
  }

  /** Returns where the request with this branch came from, or null if the branch is not ours. */
  @Nullable Flow wayBack(String branch, String callId, String sequence) {
    int endOfMark = COOKIE.length() + MARK_LENGTH;
    if (!branch.startsWith(COOKIE) || branch.length() < endOfMark) {
      return null;
    }
    String mark = branch.substring(COOKIE.length(), endOfMark);
    ByteBuffer content = seal.open(KIND, branch.substring(endOfMark), mark, callId, sequence);
    return content == null ? null : Flow.readFrom(content, listeners);
  }

  /**
   * Returns the Via parameter for a request that we send to ourselves. It stands apart from the
   * branch, which an INVITE and its CANCEL must share although their standings differ.
   */
  String spiralParameter(Envelope request, TrustLevel standing, String branch, String requestUri) {
    byte[] name = standing.name().getBytes(UTF_8);
    ByteBuffer content = ByteBuffer.allocate(name.length).put(name);
    String token = seal.close(SPIRAL_KIND, content, spiralContext(request, branch, requestUri));
    return ";" + SPIRAL_PARAMETER + "=" + token;
  }

  /** Returns the standing that a spiral had on its last pass, or null if we did not send it. */
  @Nullable TrustLevel standingOfSpiral(Envelope request, String requestUri) {
    String[] context = spiralContext(request, request.viaParameter("branch"), requestUri);
    ByteBuffer content = seal.open(SPIRAL_KIND, request.viaParameter(SPIRAL_PARAMETER), context);
    return content == null ? null : TrustLevel.valueOf(UTF_8.decode(content).toString());
  }

  private static String[] spiralContext(Envelope request, String branch, String requestUri) {
    return new String[] {branch, request.method(), requestUri, request.callId(), request.fromTag()};
  }
}
