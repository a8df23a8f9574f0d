package dev.proxychain.proxy.transport;

import static io.netty.handler.codec.http.HttpHeaderNames.CONNECTION;
import static io.netty.handler.codec.http.HttpHeaderNames.CONTENT_LENGTH;
import static io.netty.handler.codec.http.HttpHeaderNames.CONTENT_TYPE;
import static io.netty.handler.codec.http.HttpHeaderNames.ORIGIN;
import static io.netty.handler.codec.http.HttpHeaderNames.SEC_WEBSOCKET_VERSION;
import static io.netty.handler.codec.http.HttpHeaderNames.UPGRADE;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.HttpResponseEncoder;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameEncoder;
import io.netty.handler.codec.http.websocketx.WebSocketDecoderConfig;
import io.netty.handler.codec.http.websocketx.WebSocketHandshakeException;
import io.netty.handler.codec.http.websocketx.WebSocketServerHandshaker13;
import io.netty.util.concurrent.Future;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Answers the HTTP request that opens a WebSocket for SIP (RFC 7118 section 4.1). */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write or close ends the connection anyway.
final class WebSocketHandshake extends SimpleChannelInboundHandler<StreamFramer.Frame> {
  /** The event after which the connection carries SIP. */
  record Opened() {}

  /** The event of a handshake that gets this HTTP answer, and goes no further. */
  record Refused(String answer) {}

  static final Duration TIMEOUT = Duration.ofSeconds(10);

  // A browser sends all of the site's cookies.
  static final int MAX_REQUEST_BYTES = 16 * 1024;

  private static final String VERSION = "13";

  private final Origins origins;
  private final int maxMessageBytes;
  private final ReceiveBudget.Share share;
  private @Nullable Future<?> deadline;
  private boolean answered;

  private WebSocketHandshake(Origins origins, int maxMessageBytes, ReceiveBudget.Share share) {
    this.origins = origins;
    this.maxMessageBytes = maxMessageBytes;
    this.share = share;
  }

  /** Adds the handlers of the handshake, which make way for a {@link WebSocketFramer}. */
  static void addTo(
      ChannelPipeline pipeline, Origins origins, int maxMessageBytes, ReceiveBudget.Share share) {
    // The request stays unparsed until it is whole: parsed, it could take many times its size.
    pipeline.addLast(
        new HttpResponseEncoder(),
        new StreamFramer(MAX_REQUEST_BYTES, share),
        new WebSocketHandshake(origins, maxMessageBytes, share));
  }

  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    deadline =
        context
            .executor()
            .schedule(() -> context.close(), TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext context) {
    if (deadline != null) {
      deadline.cancel(false);
    }
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, StreamFramer.Frame frame) {
    if (answered || frame instanceof StreamFramer.Ping) {
      return;
    }
    answered = true;
    FullHttpResponse response = answer(frame);
    if (!response.status().equals(HttpResponseStatus.SWITCHING_PROTOCOLS)) {
      context.fireUserEventTriggered(new Refused(response.content().toString(US_ASCII).strip()));
      context.writeAndFlush(response).addListener(ChannelFutureListener.CLOSE);
      return;
    }
    context.writeAndFlush(response);
    ChannelPipeline pipeline = context.pipeline();
    pipeline.replace(HttpResponseEncoder.class, null, new WebSocket13FrameEncoder(false));
    pipeline.remove(StreamFramer.class);
    pipeline.replace(this, null, new WebSocketFramer(maxMessageBytes, share));
    pipeline.fireUserEventTriggered(new Opened());
  }

  private FullHttpResponse answer(StreamFramer.Frame frame) {
    if (frame instanceof StreamFramer.Broken broken && broken.oversized()) {
      return refusal(
          HttpResponseStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, "The request is too large.");
    }
    HttpRequest request =
        frame instanceof StreamFramer.Message message ? parse(message.bytes()) : null;
    if (request == null) {
      return refusal(HttpResponseStatus.BAD_REQUEST, "This is not an HTTP request.");
    }
    if (!VERSION.equals(request.headers().get(SEC_WEBSOCKET_VERSION))) {
      FullHttpResponse response =
          refusal(HttpResponseStatus.UPGRADE_REQUIRED, "This port takes only SIP over WebSocket.");
      response
          .headers()
          .set(SEC_WEBSOCKET_VERSION, VERSION)
          .set(UPGRADE, HttpHeaderValues.WEBSOCKET)
          .add(CONNECTION, HttpHeaderValues.UPGRADE);
      return response;
    }
    if (!origins.admit(request.headers().getAll(ORIGIN))) {
      return refusal(HttpResponseStatus.FORBIDDEN, "This origin is not allowed.");
    }
    try {
      var handshaker = new Handshaker();
      FullHttpResponse response = handshaker.accept(request);
      if (handshaker.selectedSubprotocol() != null) {
        return response;
      }
      response.release();
      return refusal(HttpResponseStatus.BAD_REQUEST, "Ask for the subprotocol sip.");
    } catch (WebSocketHandshakeException e) {
      return refusal(HttpResponseStatus.BAD_REQUEST, "This is not a WebSocket handshake.");
    }
  }

  private static @Nullable HttpRequest parse(ByteBuffer bytes) {
    var sizes =
        new HttpDecoderConfig()
            .setMaxInitialLineLength(MAX_REQUEST_BYTES)
            .setMaxHeaderSize(MAX_REQUEST_BYTES);
    var parser = new EmbeddedChannel(new HttpRequestDecoder(sizes));
    try {
      parser.writeInbound(Unpooled.wrappedBuffer(bytes));
      return parser.inboundMessages().peek() instanceof HttpRequest request
              && request.decoderResult().isSuccess()
              && request.protocolVersion().equals(HttpVersion.HTTP_1_1)
          ? request
          : null;
    } finally {
      parser.finishAndReleaseAll();
    }
  }

  private static FullHttpResponse refusal(HttpResponseStatus status, String reason) {
    var response =
        new DefaultFullHttpResponse(
            HttpVersion.HTTP_1_1, status, Unpooled.copiedBuffer(reason + "\n", US_ASCII));
    response
        .headers()
        .set(CONTENT_TYPE, HttpHeaderValues.TEXT_PLAIN)
        .setInt(CONTENT_LENGTH, response.content().readableBytes())
        .set(CONNECTION, HttpHeaderValues.CLOSE);
    return response;
  }

  /** Netty's checks and response, without its changes to the pipeline. */
  private static final class Handshaker extends WebSocketServerHandshaker13 {
    Handshaker() {
      super(null, "sip", WebSocketDecoderConfig.newBuilder().build());
    }

    FullHttpResponse accept(HttpRequest head) {
      return newHandshakeResponse(
          new DefaultFullHttpRequest(
              head.protocolVersion(),
              head.method(),
              head.uri(),
              Unpooled.EMPTY_BUFFER,
              head.headers(),
              EmptyHttpHeaders.INSTANCE),
          null);
    }
  }
}
