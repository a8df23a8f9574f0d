package dev.proxychain.proxy.transport;

import io.lettuce.core.resource.NettyCustomizer;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.TooLongFrameException;

/** Closes a connection to Redis once that has sent too much since our last command. */
@SuppressWarnings("FutureReturnValueIgnored") // The client learns of failures by the closing.
public record ReplyLimit(int maxBytes) implements NettyCustomizer {
  @Override
  public void afterChannelInitialized(Channel channel) {
    channel.pipeline().addFirst(new Meter());
  }

  private final class Meter extends ChannelDuplexHandler {
    private long received;

    @Override
    public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
      received = 0;
      context.write(message, promise);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
      var bytes = (ByteBuf) message;
      received += bytes.readableBytes();
      if (received <= maxBytes) {
        context.fireChannelRead(bytes);
        return;
      }
      bytes.release();
      context.fireExceptionCaught(
          new TooLongFrameException("A reply is longer than " + maxBytes + " bytes"));
      context.close();
    }
  }
}
