package dev.proxychain.proxy.transport;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.ContinuationWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameDecoder;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import java.util.List;

/** Takes each WebSocket message as one SIP message (RFC 7118 section 5). */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write or close ends the connection anyway.
final class WebSocketFramer extends WebSocket13FrameDecoder {
  /** WebSocket's own ping, whose payload goes back in a pong. */
  record ControlPing(ByteBuf payload) implements StreamFramer.Frame {}

  private static final ByteBuf EMPTY_LINES = Unpooled.copiedBuffer("\r\n\r\n", US_ASCII);

  private final int maxBytes;
  private final ReceiveBudget.Share share;
  private ByteBuf fragments = Unpooled.EMPTY_BUFFER;
  private boolean text;
  private boolean ended;

  WebSocketFramer(int maxBytes, ReceiveBudget.Share share) {
    // Only a whole frame can be read, so one that is somewhat too long is taken, to get its 513.
    super(true, false, 2 * maxBytes);
    this.maxBytes = maxBytes;
    this.share = share;
    setCumulator(WebSocketFramer::append);
  }

  /** Returns the frame for a message: text, unless it is not UTF-8 (RFC 7118 section 4.2). */
  static WebSocketFrame frameOf(ByteBuf message) {
    return ByteBufUtil.isText(message, UTF_8)
        ? new TextWebSocketFrame(message)
        : new BinaryWebSocketFrame(message);
  }

  // A copy, since a few bytes left in a read buffer would hold on to all of it.
  private static ByteBuf append(ByteBufAllocator unused, ByteBuf unfinished, ByteBuf received) {
    try {
      if (unfinished.isReadable()) {
        return unfinished.discardReadBytes().writeBytes(received);
      }
      unfinished.release();
      return Unpooled.buffer(received.readableBytes()).writeBytes(received);
    } finally {
      received.release();
    }
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object received) throws Exception {
    super.channelRead(context, received);
    if (!context.isRemoved() && !share.hold(internalBuffer().capacity() + fragments.capacity())) {
      close(context, WebSocketCloseStatus.MESSAGE_TOO_BIG);
    }
  }

  @Override
  protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out)
      throws Exception {
    if (ended) {
      in.skipBytes(in.readableBytes());
      return;
    }
    int before = out.size();
    super.decode(context, in, out);
    if (out.size() > before) {
      var frame = (WebSocketFrame) out.remove(before);
      try {
        read(context, frame, out);
      } finally {
        frame.release();
      }
    }
  }

  private void read(ChannelHandlerContext context, WebSocketFrame frame, List<Object> out) {
    if (frame instanceof CloseWebSocketFrame) {
      close(context, WebSocketCloseStatus.NORMAL_CLOSURE);
    } else if (frame instanceof PingWebSocketFrame) {
      out.add(new ControlPing(Unpooled.wrappedBuffer(ByteBufUtil.getBytes(frame.content()))));
    } else if (!(frame instanceof PongWebSocketFrame)) {
      if (!(frame instanceof ContinuationWebSocketFrame)) {
        text = frame instanceof TextWebSocketFrame;
        fragments = Unpooled.buffer(frame.content().readableBytes());
      }
      fragments.writeBytes(frame.content());
      if (frame.isFinalFragment() || fragments.readableBytes() > maxBytes) {
        finish(context, fragments, out);
        fragments = Unpooled.EMPTY_BUFFER;
      }
    }
  }

  private void finish(ChannelHandlerContext context, ByteBuf message, List<Object> out) {
    if (message.readableBytes() > maxBytes) {
      ended = true;
      out.add(new StreamFramer.Broken(StreamFramer.take(message, maxBytes), true));
    } else if (text && !ByteBufUtil.isText(message, UTF_8)) {
      close(context, WebSocketCloseStatus.INVALID_PAYLOAD_DATA);
    } else if (message.equals(EMPTY_LINES)) {
      out.add(new StreamFramer.Ping());
    } else {
      out.add(new StreamFramer.Message(StreamFramer.take(message, message.readableBytes())));
    }
  }

  private void close(ChannelHandlerContext context, WebSocketCloseStatus status) {
    ended = true;
    context.writeAndFlush(new CloseWebSocketFrame(status));
    context.close();
  }

  @Override
  protected void handlerRemoved0(ChannelHandlerContext context) {
    share.release();
  }
}
