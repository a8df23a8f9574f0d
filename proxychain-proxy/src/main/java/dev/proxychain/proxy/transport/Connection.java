package dev.proxychain.proxy.transport;

import static java.util.Objects.requireNonNull;

import dev.proxychain.internal.log.Causes;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import io.netty.util.concurrent.Promise;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection, whoever opened it. Nothing that is done with it blocks. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write or close ends the connection anyway.
final class Connection extends SimpleChannelInboundHandler<StreamFramer.Frame> {
  private static final Logger log = LoggerFactory.getLogger(Connection.class);
  // Reading pauses here, so that one connection cannot fill a worker's queue.
  private static final int MAX_UNHANDLED_MESSAGES = 64;
  private static final int SECONDS_FOR_LAST_RESPONSE = 2;
  // What a waiting write takes of the heap, however short it is.
  private static final int LEAST_BYTES_OF_A_WRITE = 256;

  private static final byte[] PONG = {'\r', '\n'};

  private final Channel channel;
  private final Flow flow;
  private final @Nullable Endpoint dialled;
  private final @Nullable TlsContexts tls;
  private final Workers workers;
  private final Duration idleTimeout;
  private final Promise<Channel> usable;
  private final SendBudget.Share unsent;
  private final AtomicInteger unhandled = new AtomicInteger();
  private final AtomicLong keepUntilNanos = new AtomicLong(System.nanoTime());
  private Set<String> names = Set.of();
  private int readInThisTurn;
  private boolean keepsUp = true;
  private @Nullable Future<?> idleCheck;

  /** Takes a channel that is registered. {@code dialled} is null if the other side opened it. */
  Connection(
      Channel channel,
      Flow flow,
      @Nullable Endpoint dialled,
      @Nullable TlsContexts tls,
      Workers workers,
      Limits limits,
      SendBudget budget) {
    this.channel = channel;
    this.flow = flow;
    this.dialled = dialled;
    this.tls = tls;
    this.workers = workers;
    this.unsent = budget.new Share(flow.party());
    this.idleTimeout = limits.idleTimeout();
    this.usable = channel.eventLoop().newPromise();
    channel.closeFuture().addListener(closed -> ended());
  }

  /** Sends once the connection is established and verified, or runs {@code failed}. */
  void send(byte[] message, Runnable failed) {
    ByteBuf bytes = Unpooled.wrappedBuffer(message);
    send(
        flow.transport().isWebSocket() ? WebSocketFramer.frameOf(bytes) : bytes,
        message.length,
        failed);
  }

  private void send(Object message, int length, Runnable failed) {
    int counted = Math.max(length, LEAST_BYTES_OF_A_WRITE);
    if (!unsent.reserve(counted)) {
      log.debug("Closing {}, which has stopped reading", flow);
      // Past the TLS handler, whose goodbye would wait behind the same unread data.
      ChannelHandlerContext first = channel.pipeline().firstContext();
      (first == null ? channel : first).close();
    }
    usable.addListener(
        ready -> {
          if (ready.isSuccess()) {
            write(message, counted, failed);
          } else {
            unsent.release(counted);
            failed.run();
          }
        });
  }

  private void write(Object message, int counted, Runnable failed) {
    channel
        .writeAndFlush(message)
        .addListener(
            written -> {
              unsent.release(counted);
              if (!written.isSuccess()) {
                failed.run();
              }
            });
  }

  /** Keeps the connection from being closed as idle for at least this long. */
  void keepFor(Duration time) {
    long until = System.nanoTime() + time.toNanos();
    keepUntilNanos.updateAndGet(current -> until - current > 0 ? until : current);
  }

  @Override
  public void channelActive(ChannelHandlerContext context) {
    keepFor(idleTimeout);
    closeIfIdle();
    if (flow.transport() == Transport.TCP) {
      usable.trySuccess(channel);
    }
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (event instanceof WebSocketHandshake.Opened) {
      usable.trySuccess(channel);
    } else if (event instanceof SslHandshakeCompletionEvent handshake) {
      finishTls(handshake, context.pipeline().get(SslHandler.class).engine().getSession());
    }
  }

  private void finishTls(SslHandshakeCompletionEvent handshake, SSLSession session) {
    if (!handshake.isSuccess()) {
      fail(handshake.cause());
      return;
    }
    if (flow.transport().isWebSocket()) {
      return;
    }
    names =
        dialled == null ? requireNonNull(tls).namesOfClient(session) : CertificateNames.of(session);
    if (dialled == null || names.contains(dialled.certifiedName())) {
      usable.trySuccess(channel);
    } else {
      fail(new SSLException("its certificate is not for " + dialled.certifiedName()));
    }
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, StreamFramer.Frame frame) {
    if (!usable.isSuccess()) {
      return;
    }
    // Only whole messages count, so that a trickle of bytes keeps no connection open.
    keepFor(idleTimeout);
    if (frame instanceof StreamFramer.Message message) {
      deliver(message.bytes(), false);
    } else if (frame instanceof StreamFramer.Broken broken) {
      deliver(broken.start(), broken.oversized());
      channel
          .eventLoop()
          .schedule(
              () -> close(WebSocketCloseStatus.MESSAGE_TOO_BIG),
              SECONDS_FOR_LAST_RESPONSE,
              TimeUnit.SECONDS);
    } else if (frame instanceof WebSocketFramer.ControlPing ping) {
      send(new PongWebSocketFrame(ping.payload()), ping.payload().readableBytes(), () -> {});
    } else if (dialled == null) {
      send(PONG, () -> {});
    }
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext context) {
    keepsUp = readInThisTurn < Workers.MESSAGES_TO_KEEP_UP;
    readInThisTurn = 0;
  }

  @SuppressWarnings("ByteBufferBackingArray") // The framer wraps an array from its start.
  private void deliver(ByteBuffer bytes, boolean oversized) {
    Packet packet = workers.parse(bytes.array(), bytes.limit(), flow, names, oversized);
    if (packet == null) {
      return;
    }
    keepsUp &= readInThisTurn++ < Workers.MESSAGES_TO_KEEP_UP;
    if (unhandled.incrementAndGet() == MAX_UNHANDLED_MESSAGES) {
      pauseOrResume();
    }
    workers.dispatch(
        packet,
        keepsUp,
        () -> {
          if (unhandled.decrementAndGet() == MAX_UNHANDLED_MESSAGES - 1) {
            channel.eventLoop().execute(this::pauseOrResume);
          }
        });
  }

  private void pauseOrResume() {
    channel.config().setAutoRead(unhandled.get() < MAX_UNHANDLED_MESSAGES);
  }

  private void closeIfIdle() {
    long left = keepUntilNanos.get() - System.nanoTime();
    if (left > 0) {
      idleCheck = channel.eventLoop().schedule(this::closeIfIdle, left, TimeUnit.NANOSECONDS);
    } else {
      close(WebSocketCloseStatus.NORMAL_CLOSURE);
    }
  }

  private void close(WebSocketCloseStatus reason) {
    if (flow.transport().isWebSocket() && usable.isSuccess()) {
      channel.writeAndFlush(new CloseWebSocketFrame(reason));
    }
    channel.close();
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    fail(cause);
  }

  private void fail(Throwable cause) {
    if (usable.tryFailure(cause) && dialled != null) {
      log.warn("Cannot connect to {}: {}", dialled, Causes.describe(cause));
    } else {
      log.debug("Closing {}: {}", flow, Causes.describe(cause));
    }
    channel.close();
  }

  private void ended() {
    usable.tryFailure(new IOException("The connection is closed"));
    if (idleCheck != null) {
      idleCheck.cancel(false);
    }
  }
}
