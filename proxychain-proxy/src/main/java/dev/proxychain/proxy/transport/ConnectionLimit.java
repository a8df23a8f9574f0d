package dev.proxychain.proxy.transport;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.proxychain.internal.table.FairShare;
import io.micrometer.core.instrument.Counter;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.SocketChannel;
import java.lang.management.ManagementFactory;
import java.net.InetSocketAddress;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Closes the connections that there is no room for. It sits on the listening sockets, so that they
 * hold no descriptor while they wait for a busy thread.
 */
final class ConnectionLimit {
  private static final Logger log = LoggerFactory.getLogger(ConnectionLimit.class);
  // For the credential server, upstreams, files, certificate fetches and the HTTP endpoints.
  private static final int RESERVED_DESCRIPTORS = 512;

  private final FairShare accepted = new FairShare();
  private final long capacity;
  private final Counter refused;

  /** Call it once the event loops, which have descriptors of their own, exist. */
  ConnectionLimit(int wanted, Counter refused) {
    this.capacity = withinDescriptorLimit(wanted);
    this.refused = refused;
  }

  private static long withinDescriptorLimit(int wanted) {
    if (!(ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix)) {
      return wanted;
    }
    long limit = unix.getMaxFileDescriptorCount();
    long open = unix.getOpenFileDescriptorCount();
    long room = Math.max((limit - open) / 4, limit - open - RESERVED_DESCRIPTORS);
    if (limit < 0 || room >= wanted) {
      return wanted;
    }
    log.warn(
        "The limit of {} open files leaves room for {} connections, and --max-connections is {}."
            + " Raise it to {} with ulimit -n or LimitNOFILE.",
        limit,
        room,
        wanted,
        wanted + open + RESERVED_DESCRIPTORS);
    return room;
  }

  /**
   * Returns the handler for one listening socket, which tells {@code onRefused} whom it refuses.
   */
  ChannelHandler handler(Consumer<InetSocketAddress> onRefused) {
    return new ChannelInboundHandlerAdapter() {
      @Override
      public void channelRead(ChannelHandlerContext context, Object connection) {
        accept(context, (SocketChannel) connection, onRefused);
      }
    };
  }

  private void accept(
      ChannelHandlerContext context,
      SocketChannel connection,
      Consumer<InetSocketAddress> onRefused) {
    InetSocketAddress remote = connection.remoteAddress();
    int party = remote == null ? 0 : FairShare.partyOf(remote.getAddress());
    if (remote == null || !accepted.hasRoom(party, capacity)) {
      refused.increment();
      // It has no event loop yet, and so cannot be closed in the usual way.
      connection.unsafe().closeForcibly();
      if (remote != null) {
        onRefused.accept(remote);
      }
      return;
    }
    accepted.add(party, 1);
    context.fireChannelRead(connection);
    connection.closeFuture().addListener(closed -> accepted.add(party, -1));
  }
}
