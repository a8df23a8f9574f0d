package dev.proxychain.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.client.internal.bundle.Bundle;
import dev.proxychain.client.internal.wire.ToProxy;
import dev.proxychain.client.internal.wire.ToServer;
import dev.proxychain.client.internal.wire.Wire;
import dev.proxychain.internal.credential.Grant;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;

/**
 * A server on loopback that says only what a test tells it to, for the orders and faults that the
 * real one cannot be made to show. It answers pings by itself. The sample bundle's certificate is
 * its own CA and names 127.0.0.1, so it serves both ends.
 */
final class ScriptedServer implements AutoCloseable {
  private final EventLoopGroup group =
      new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
  private final BlockingQueue<ToServer> received = new LinkedBlockingQueue<>();
  private final Channel listener;
  private volatile Channel proxy;

  ScriptedServer(Bundle bundle) throws SSLException {
    SslContext tls =
        SslContextBuilder.forServer(bundle.key(), bundle.certificate())
            .trustManager(bundle.authority())
            .clientAuth(ClientAuth.REQUIRE)
            .build();
    listener =
        new ServerBootstrap()
            .group(group)
            .channel(NioServerSocketChannel.class)
            .childHandler(
                new ChannelInitializer<Channel>() {
                  @Override
                  protected void initChannel(Channel channel) {
                    Wire.addServerCodec(
                        channel.pipeline().addLast(tls.newHandler(channel.alloc())));
                    channel.pipeline().addLast(new Recorder());
                  }
                })
            .bind("127.0.0.1", 0)
            .syncUninterruptibly()
            .channel();
  }

  int port() {
    return ((InetSocketAddress) listener.localAddress()).getPort();
  }

  <T extends ToServer> T expect(Class<T> type) throws InterruptedException {
    ToServer message = received.poll(30, TimeUnit.SECONDS);
    assertThat(message).isInstanceOf(type);
    return type.cast(message);
  }

  /** Waits for a greeting, lets the proxy in, and returns the cursor that it came with. */
  long welcome(long cursor) throws InterruptedException {
    long from = expect(ToServer.Greeting.class).cursor();
    send(new ToProxy.LeaseOffer(List.of(Samples.LEASE)), new ToProxy.Ready(cursor));
    return from;
  }

  /** Waits for a query for this user alone, and returns its id. */
  int expectQuery(String username) throws InterruptedException {
    List<ToServer.Ask> asks = expect(ToServer.Queries.class).asks();
    assertThat(asks).map(ToServer.Ask::accountId).containsExactly(username);
    return asks.get(0).id();
  }

  void grant(int id, Grant grant) {
    send(new ToProxy.Grants(List.of(new ToProxy.Granted(id, grant))));
  }

  void send(Object... messages) {
    for (Object message : messages) {
      proxy.writeAndFlush(message).syncUninterruptibly();
    }
  }

  void hangUp() {
    proxy.close().syncUninterruptibly();
  }

  @Override
  public void close() {
    group.shutdownGracefully(0, 10, TimeUnit.SECONDS).syncUninterruptibly();
  }

  private final class Recorder extends SimpleChannelInboundHandler<ToServer> {
    @Override
    protected void channelRead0(ChannelHandlerContext context, ToServer message) {
      if (message instanceof ToServer.Ping) {
        var unused = context.writeAndFlush(new ToProxy.Pong());
      } else {
        proxy = context.channel();
        received.add(message);
      }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      var unused = context.close();
    }
  }
}
