package dev.proxychain.proxy.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.internal.log.Causes;
import dev.proxychain.proxy.transport.HttpHandler.Fault;
import dev.proxychain.proxy.transport.HttpHandler.Response;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.handler.timeout.IdleStateEvent;
import java.io.ByteArrayOutputStream;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One HTTP client's requests, answered in their order. Only its event loop touches it. */
@SuppressWarnings("FutureReturnValueIgnored") // Nothing follows from how a write or close went.
final class HttpConnection extends SimpleChannelInboundHandler<HttpObject> {
  private static final Logger log = LoggerFactory.getLogger(HttpConnection.class);
  private static final int MAX_BODY_BYTES = 32 << 10;
  private static final int MAX_PIPELINED = 32;

  private static final class Slot {
    final HttpVersion version;
    final boolean keepAlive;
    @Nullable Response response;

    Slot(HttpVersion version, boolean keepAlive) {
      this.version = version;
      this.keepAlive = keepAlive;
    }
  }

  private final InetSocketAddress source;
  private final HttpHandler handler;
  private final BooleanSupplier closing;
  private final Queue<Slot> unanswered = new ArrayDeque<>();
  private final ByteArrayOutputStream body = new ByteArrayOutputStream();
  private Set<String> names = Set.of();
  private boolean known;
  private Runnable onKnownOrClosed = () -> {};
  private @Nullable HttpRequest head;
  private @Nullable Fault fault;
  private boolean ended;
  private boolean inputEnded;

  HttpConnection(InetSocketAddress source, HttpHandler handler, BooleanSupplier closing) {
    this.source = source;
    this.handler = handler;
    this.closing = closing;
    this.known = handler.knows(source.getAddress(), names);
  }

  void whenKnownOrClosed(Runnable action) {
    onKnownOrClosed = action;
  }

  void prove(Set<String> certified) {
    names = certified;
    known = handler.knows(source.getAddress(), names);
    if (known) {
      settle();
    }
  }

  private void settle() {
    onKnownOrClosed.run();
    onKnownOrClosed = () -> {};
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, HttpObject part) {
    if (part instanceof HttpRequest request) {
      head = request;
      fault = null;
      body.reset();
    }
    HttpRequest request = head;
    if (ended || request == null) {
      return;
    }
    if (part.decoderResult().isFailure()) {
      fault = Fault.NOT_HTTP;
    } else if (known && fault == null && part instanceof HttpContent content) {
      append(content.content());
    }
    if (part instanceof LastHttpContent || fault == Fault.NOT_HTTP) {
      dispatch(context, request);
    }
  }

  /** The rest of a body that is too large is still read, or the client would miss the answer. */
  private void append(ByteBuf content) {
    if (body.size() + content.readableBytes() > MAX_BODY_BYTES) {
      fault = Fault.TOO_LARGE;
    } else {
      body.writeBytes(ByteBufUtil.getBytes(content));
    }
  }

  private void dispatch(ChannelHandlerContext context, HttpRequest request) {
    var slot =
        new Slot(
            request.protocolVersion(), known && fault == null && HttpUtil.isKeepAlive(request));
    ended = !slot.keepAlive;
    unanswered.add(slot);
    pace(context);
    handler.answer(
        new HttpHandler.Request(
            source,
            names,
            request.method().name(),
            new QueryStringDecoder(request.uri()).rawPath(),
            request.headers()::get,
            body.toString(UTF_8),
            fault),
        context.executor(),
        response -> {
          slot.response = response;
          writeWhatIsReady(context);
        });
  }

  private void writeWhatIsReady(ChannelHandlerContext context) {
    for (Slot next = unanswered.peek(); next != null; next = unanswered.peek()) {
      Response response = next.response;
      if (response == null) {
        break;
      }
      unanswered.remove();
      write(context, next, response);
    }
    if (inputEnded && unanswered.isEmpty()) {
      context.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
    } else {
      context.flush();
      pace(context);
    }
  }

  private void write(ChannelHandlerContext context, Slot slot, Response response) {
    ByteBuf content = ByteBufUtil.writeUtf8(context.alloc(), response.json());
    var message =
        new DefaultFullHttpResponse(
            HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(response.status()), content);
    message
        .headers()
        .set(HttpHeaderNames.CONTENT_TYPE, HttpHeaderValues.APPLICATION_JSON)
        .setInt(HttpHeaderNames.CONTENT_LENGTH, content.readableBytes());
    response.headers().forEach(header -> message.headers().set(header.name(), header.value()));
    if (slot.keepAlive && !(closing.getAsBoolean() && unanswered.isEmpty())) {
      HttpUtil.setKeepAlive(message.headers(), slot.version, true);
      context.write(message, context.voidPromise());
    } else {
      HttpUtil.setKeepAlive(message, false);
      context.write(message).addListener(ChannelFutureListener.CLOSE);
    }
  }

  /** A client that sends far ahead, or does not read, is not read either. */
  private void pace(ChannelHandlerContext context) {
    var channel = context.channel();
    channel.config().setAutoRead(unanswered.size() < MAX_PIPELINED && channel.isWritable());
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    pace(context);
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (event instanceof IdleStateEvent) {
      context.close();
    } else if (event instanceof ChannelInputShutdownEvent) {
      inputEnded = true;
      writeWhatIsReady(context);
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    settle();
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    log.debug("Closed the HTTP connection of {}: {}", source, Causes.describe(cause));
    context.close();
  }
}
