package dev.proxychain.proxy.token;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.proxy.locate.Target;
import dev.proxychain.proxy.message.HeaderName;
import dev.proxychain.proxy.message.SipMessage;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.message.SipResponse;
import dev.proxychain.proxy.message.Via;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Listeners;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * The branch in our Via. It carries the way back, so that a response needs no state and cannot be
 * steered, and a mark by which a loop is told from a spiral (RFC 5393 section 4.2).
 */
public final class Branches {
  private static final String COOKIE = "z9hG4bK";
  private static final int MARK_LENGTH = 12;
  private static final String KIND = "1-";
  private static final String SPIRAL_PARAMETER = "spiral";
  private static final String SPIRAL_KIND = "pcs1-";

  /** What a request that we send to ourselves keeps from its first pass. */
  public record Spiral(int party, String trustLevel) {}

  private final TokenSigner signer;
  private final Listeners listeners;

  Branches(TokenSigner signer, Listeners listeners) {
    this.signer = signer;
    this.listeners = listeners;
  }

  /** Hashes what routing depends on. An INVITE shares it with its CANCEL and its failure's ACK. */
  public String loopMark(SipRequest request, String requestUri, String routeToken) {
    long mark = signer.mark("loop", requestUri, routeToken, request.callId(), sequenceOf(request));
    return HexFormat.of().toHexDigits(mark).substring(0, MARK_LENGTH);
  }

  public static boolean hasLooped(SipRequest request, String loopMark) {
    String start = COOKIE + loopMark;
    for (String via : request.headers(HeaderName.VIA)) {
      if (via.contains(start)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Returns the same branch for the same request, target and attempt (RFC 3261 section 16.11).
   *
   * @param back where its responses are to go
   */
  public String issue(SipRequest request, String loopMark, Flow back, Target target, int attempt)
      throws MalformedException {
    ByteBuffer content = ByteBuffer.allocate(Flow.MAX_BYTES + Long.BYTES);
    back.writeTo(content);
    ByteBuffer where = ByteBuffer.allocate(Flow.MAX_ADDRESS_BYTES + Integer.BYTES).putInt(attempt);
    target.flow().withConnection(Flow.NONE).writeTo(where);
    content.putLong(
        signer.mark(
            "fork", where.array(), request.via().branch(), request.fromTag(), target.requestUri()));
    return COOKIE
        + loopMark
        + signer.sign(KIND, content, loopMark, request.callId(), sequenceOf(request));
  }

  /** Returns where a response goes, or null if its top Via is not one that we wrote. */
  public @Nullable Flow wayBack(SipResponse response) {
    String branch = response.via().branch();
    int endOfMark = COOKIE.length() + MARK_LENGTH;
    if (!branch.startsWith(COOKIE) || branch.length() < endOfMark) {
      return null;
    }
    String mark = branch.substring(COOKIE.length(), endOfMark);
    ByteBuffer content =
        signer.verify(
            KIND, branch.substring(endOfMark), mark, response.callId(), sequenceOf(response));
    return content == null ? null : Flow.readFrom(content, listeners);
  }

  /**
   * Returns the Via parameter for a request that we send to ourselves. It stands apart from the
   * branch, which an INVITE and its CANCEL must share although their trust levels differ.
   */
  public String spiralParameter(SipRequest request, String branch, Spiral spiral)
      throws MalformedException {
    byte[] name = spiral.trustLevel().getBytes(UTF_8);
    ByteBuffer content =
        ByteBuffer.allocate(Integer.BYTES + name.length).putInt(spiral.party()).put(name);
    return ";"
        + SPIRAL_PARAMETER
        + "="
        + signer.sign(SPIRAL_KIND, content, spiralContext(request, branch));
  }

  /** Returns what a spiral was on its last pass, or null if we did not send it. */
  public @Nullable Spiral spiralOf(SipRequest request) throws MalformedException {
    Via via = request.via();
    ByteBuffer content =
        signer.verify(
            SPIRAL_KIND, via.parameter(SPIRAL_PARAMETER), spiralContext(request, via.branch()));
    return content == null ? null : new Spiral(content.getInt(), UTF_8.decode(content).toString());
  }

  private static String[] spiralContext(SipRequest request, String branch)
      throws MalformedException {
    return new String[] {
      branch, request.method(), request.requestUri(), request.callId(), request.fromTag()
    };
  }

  private static String sequenceOf(SipMessage message) {
    return Long.toString(message.sequence());
  }
}
