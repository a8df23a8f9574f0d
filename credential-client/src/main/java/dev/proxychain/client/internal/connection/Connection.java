package dev.proxychain.client.internal.connection;

import dev.proxychain.client.internal.wire.ToProxy;
import dev.proxychain.client.internal.wire.ToServer;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.Objects;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** One attempt at one server, from dialling to its end. Only the event loop uses it. */
final class Connection extends SimpleChannelInboundHandler<ToProxy> {
  private static final Duration PING_PAUSE = Duration.ofSeconds(1);
  private static final String CLOSED = "it closed the connection";

  /** Receives a connection's events. None follows its end. */
  interface Owner {
    ToServer.Greeting greeting();

    void onMessage(ToProxy message);

    /**
     * Tells of the end, in words that can follow the server's name.
     *
     * @param silent whether the server was given up on, so that trying it again would take as long
     */
    void onEnd(String cause, boolean silent);
  }

  private final Owner owner;
  private final Duration timeout;
  private @Nullable Channel channel;
  private boolean greeted;
  private boolean ready;
  private boolean ended;
  private long heardNanos = System.nanoTime();
  private long pingedNanos = heardNanos;

  Connection(Owner owner, Duration timeout) {
    this.owner = owner;
    this.timeout = timeout;
  }

  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    channel = context.channel();
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (event instanceof SslHandshakeCompletionEvent handshake) {
      if (handshake.isSuccess()) {
        greeted = true;
        heardNanos = System.nanoTime();
        send(owner.greeting());
      } else {
        end(handshake.cause());
      }
    }
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, ToProxy message) {
    if (ended) {
      return;
    }
    ready |= message instanceof ToProxy.Ready;
    // A server that answers pings but never finishes the catch-up is of no use.
    if (ready || !(message instanceof ToProxy.Pong)) {
      heardNanos = System.nanoTime();
    }
    owner.onMessage(message);
    if (message instanceof ToProxy.Refusal refusal) {
      end("it refused: " + refusal.detail().replaceAll("\\p{Cc}", " "));
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    end(CLOSED);
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    end(cause);
  }

  void send(ToServer message) {
    if (channel != null && !ended) {
      var unused = channel.writeAndFlush(message, channel.voidPromise());
    }
  }

  void tick() {
    long now = System.nanoTime();
    if (now - heardNanos > timeout.toNanos()) {
      giveUp("it was silent for " + timeout.toMillis() + " ms");
    } else if (greeted
        && now - pingedNanos > Math.min(PING_PAUSE.toNanos(), timeout.toNanos() / 4)) {
      pingedNanos = now;
      send(new ToServer.Ping());
    }
  }

  boolean hasEnded() {
    return ended;
  }

  void end(Throwable failure) {
    Throwable cause =
        failure instanceof DecoderException && failure.getCause() instanceof SSLException tls
            ? tls
            : failure;
    String text =
        cause instanceof ClosedChannelException
            ? CLOSED
            : Objects.requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
    end(cause instanceof SSLException ? "TLS failed: " + text : text);
  }

  void end(String cause) {
    finish(cause, false);
  }

  void giveUp(String cause) {
    finish(cause, true);
  }

  private void finish(String cause, boolean silent) {
    if (ended) {
      return;
    }
    ended = true;
    if (channel != null) {
      var unused = channel.close();
    }
    owner.onEnd(cause, silent);
  }
}
