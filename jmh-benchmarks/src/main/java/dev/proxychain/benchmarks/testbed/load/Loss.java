package dev.proxychain.benchmarks.testbed.load;

import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.util.ReferenceCountUtil;
import java.util.concurrent.ThreadLocalRandom;

/** Drops a share of the datagrams in both directions. Only the generator's thread uses it. */
@ChannelHandler.Sharable
final class Loss extends ChannelDuplexHandler {
  private double share;

  void setShare(double share) {
    this.share = share;
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object datagram) {
    if (!loses(datagram)) {
      context.fireChannelRead(datagram);
    }
  }

  @Override
  public void write(ChannelHandlerContext context, Object datagram, ChannelPromise promise) {
    var unused = loses(datagram) ? promise.setSuccess() : context.write(datagram, promise);
  }

  private boolean loses(Object datagram) {
    boolean lost = share > 0 && ThreadLocalRandom.current().nextDouble() < share;
    if (lost) {
      ReferenceCountUtil.release(datagram);
    }
    return lost;
  }
}
