package dev.proxychain.proxy.transport;

import dev.proxychain.internal.log.Causes;
import dev.proxychain.proxy.reason.Reason;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import java.nio.channels.ClosedChannelException;

/** Reports the TLS or WebSocket handshake of an accepted connection, if it fails. */
final class HandshakeWatch extends ChannelInboundHandlerAdapter {
  private final Flow flow;
  private final Transports.Observer observer;
  private boolean spoke;

  private HandshakeWatch(Flow flow, Transports.Observer observer) {
    this.flow = flow;
    this.observer = observer;
  }

  /** Call it once the handlers of the handshakes are in the pipeline. */
  static void addTo(ChannelPipeline pipeline, Flow flow, Transports.Observer observer) {
    var watch = new HandshakeWatch(flow, observer);
    pipeline.addLast(watch);
    pipeline.addFirst(
        new ChannelInboundHandlerAdapter() {
          @Override
          public void channelRead(ChannelHandlerContext context, Object bytes) {
            watch.spoke = true;
            context.fireChannelRead(bytes);
            pipeline.remove(this);
          }
        });
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    // A load balancer's check connects and says nothing.
    if (event instanceof SslHandshakeCompletionEvent tls && !tls.isSuccess() && spoke) {
      observer.onRefusal(flow, Reason.TLS_HANDSHAKE, describe(tls.cause()));
    } else if (event instanceof WebSocketHandshake.Refused refused) {
      observer.onRefusal(flow, Reason.WEBSOCKET_HANDSHAKE, refused.answer());
    }
    context.fireUserEventTriggered(event);
  }

  private static String describe(Throwable failure) {
    if (failure instanceof NotSslRecordException) {
      // Its own message may have the bytes, which may be a request with credentials.
      return "the client does not speak TLS";
    }
    return failure instanceof ClosedChannelException
        ? "the client hung up, and may not trust our certificate"
        : Causes.describe(failure);
  }
}
