package dev.proxychain.proxy.transport;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.proxychain.internal.table.FairShare;
import dev.proxychain.runtime.HostPort;
import io.micrometer.core.instrument.Counter;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpServerExpectContinueHandler;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.timeout.IdleStateHandler;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** HTTP/1.1 and HTTPS listeners for known clients, on the workers' stream threads. */
@SuppressWarnings("FutureReturnValueIgnored") // Nothing follows from how a close went.
public final class HttpPorts implements AutoCloseable {
  private static final int MAX_CONNECTIONS = 4096;
  private static final int MAX_STRANGERS = 512;
  private static final int STRANGER_SECONDS = 10;
  private static final int IDLE_SECONDS = 300;

  private final List<Channel> ports = new ArrayList<>();
  private final FairShare strangers = new FairShare();
  private final Workers workers;
  private final @Nullable TlsContexts tls;
  private final HttpHandler handler;
  private final Counter refused;
  private final ConnectionLimit limit;
  private volatile boolean closing;

  /**
   * Opens no port yet.
   *
   * @param refused counts the connections that there was no room for
   */
  public HttpPorts(
      Workers workers, @Nullable TlsFiles tlsFiles, HttpHandler handler, Counter refused)
      throws IOException {
    this.workers = workers;
    this.tls = tlsFiles == null ? null : new TlsContexts(tlsFiles);
    this.handler = handler;
    this.refused = refused;
    this.limit = new ConnectionLimit(MAX_CONNECTIONS, refused);
  }

  /** Starts to listen, and returns the address with the port that it really has. */
  public InetSocketAddress bind(InetSocketAddress address, boolean secure) {
    var bootstrap =
        new ServerBootstrap()
            .group(workers.streamLoops())
            .channelFactory(() -> Sockets.server(address))
            .handler(limit.handler(client -> {}))
            .childOption(ChannelOption.SO_KEEPALIVE, true)
            .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
            .childHandler(
                new ChannelInitializer<SocketChannel>() {
                  @Override
                  protected void initChannel(SocketChannel channel) {
                    accept(channel, secure);
                  }
                });
    Channel port = HostPort.bind(bootstrap, address);
    ports.add(port);
    return new InetSocketAddress(
        address.getAddress(), ((InetSocketAddress) port.localAddress()).getPort());
  }

  private void accept(SocketChannel channel, boolean secure) {
    InetAddress client = channel.remoteAddress().getAddress();
    var connection = new HttpConnection(channel.remoteAddress(), handler, () -> closing);
    if (!handler.knows(client, Set.of()) && !admitStranger(channel, connection)) {
      refused.increment();
      channel.close();
      return;
    }
    if (secure) {
      TlsContexts contexts = requireNonNull(tls);
      SslHandler handshake = contexts.accepting(channel.alloc(), Transport.TLS);
      handshake
          .handshakeFuture()
          .addListener(
              done -> {
                if (done.isSuccess()) {
                  connection.prove(contexts.namesOfClient(handshake.engine().getSession()));
                }
              });
      channel.pipeline().addLast(handshake);
    }
    channel
        .pipeline()
        .addLast(
            new IdleStateHandler(0, IDLE_SECONDS, 0),
            new HttpServerCodec(),
            new HttpServerExpectContinueHandler(),
            connection);
  }

  /** One whose address is unknown has a short time, in a small room, to show a certificate. */
  private boolean admitStranger(SocketChannel channel, HttpConnection connection) {
    int party = FairShare.partyOf(channel.remoteAddress().getAddress());
    if (!strangers.hasRoom(party, MAX_STRANGERS)) {
      return false;
    }
    strangers.add(party, 1);
    var cutOff = channel.eventLoop().schedule(() -> channel.close(), STRANGER_SECONDS, SECONDS);
    connection.whenKnownOrClosed(
        () -> {
          strangers.add(party, -1);
          cutOff.cancel(false);
        });
    return true;
  }

  /** Picks up renewed TLS files. It blocks. */
  public void refresh() {
    if (tls != null) {
      tls.refresh();
    }
  }

  /** Stops listening. Each connection then ends with its next answer, or with the workers. */
  @Override
  public void close() {
    closing = true;
    ports.forEach(port -> port.close().awaitUninterruptibly());
  }
}
