package dev.proxychain.client.internal.connection;

import dev.proxychain.client.internal.wire.Wire;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslHandler;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** Opens TLS connections that speak the protocol's frames. */
public final class Dialer {
  private final EventLoop loop;
  private final Executor resolver;
  private final Supplier<SslContext> tls;

  /**
   * @param resolver may block
   */
  public Dialer(EventLoop loop, Executor resolver, Supplier<SslContext> tls) {
    this.loop = loop;
    this.resolver = resolver;
    this.tls = tls;
  }

  /**
   * Looks the server up anew and connects. What comes of it is told to the connection.
   *
   * @param turn picks among the addresses of a name that has several
   */
  void dial(InetSocketAddress server, int turn, Connection connection) {
    var unused =
        CompletableFuture.supplyAsync(() -> resolve(server, turn), resolver)
            .whenCompleteAsync(
                (address, failure) -> {
                  if (address == null) {
                    connection.end("its name cannot be resolved");
                  } else if (!connection.hasEnded()) {
                    connect(server, address, connection);
                  }
                },
                loop);
  }

  private static InetSocketAddress resolve(InetSocketAddress server, int turn) {
    try {
      InetAddress[] all = InetAddress.getAllByName(server.getHostString());
      return new InetSocketAddress(all[Math.floorMod(turn, all.length)], server.getPort());
    } catch (UnknownHostException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void connect(InetSocketAddress server, InetSocketAddress address, Connection connection) {
    var pipeline =
        new ChannelInitializer<Channel>() {
          @Override
          protected void initChannel(Channel channel) {
            SslHandler secure =
                tls.get().newHandler(channel.alloc(), server.getHostString(), server.getPort());
            // The connection's own time-out covers connecting and the handshake.
            secure.setHandshakeTimeoutMillis(0);
            Wire.addProxyCodec(channel.pipeline().addLast(secure));
            channel.pipeline().addLast(connection);
          }
        };
    new Bootstrap()
        .group(loop)
        .channel(NioSocketChannel.class)
        .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, 0)
        .handler(pipeline)
        .connect(address)
        .addListener(
            attempt -> {
              if (!attempt.isSuccess()) {
                connection.end(attempt.cause());
              }
            });
  }
}
