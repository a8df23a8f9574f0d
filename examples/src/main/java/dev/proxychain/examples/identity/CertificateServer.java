package dev.proxychain.examples.identity;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.identity.internal.task.Workers;
import dev.proxychain.identity.internal.trust.X509Codec;
import dev.proxychain.server.internal.cli.Failure;
import dev.proxychain.server.internal.cli.HostPort;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.handler.ssl.SslHandler;
import java.net.InetSocketAddress;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/** Serves the signer's own certificates to verifiers, and nothing else, on a thread of its own. */
@SuppressWarnings("FutureReturnValueIgnored") // Nothing follows from how a close went.
public final class CertificateServer implements AutoCloseable {
  private static final int MAX_CONNECTIONS = 256;
  private static final int MAX_CONNECTION_SECONDS = 10;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Document(String type, byte[] content) {}

  private final EventLoopGroup loop =
      new MultiThreadIoEventLoopGroup(
          1, Workers.daemons("identity-serve"), NioIoHandler.newFactory());
  private final ChannelGroup connections = new DefaultChannelGroup(loop.next());
  private final Map<String, Document> documentsByPath = new ConcurrentHashMap<>();
  private final @Nullable SSLContext tls;
  private final Channel listener;

  /**
   * Starts listening.
   *
   * @param tls null for plain HTTP, as behind a web server that ends TLS
   */
  public CertificateServer(InetSocketAddress address, @Nullable SSLContext tls) {
    this.tls = tls;
    var bootstrap = new ServerBootstrap().group(loop).channel(NioServerSocketChannel.class);
    bootstrap.childHandler(
        new ChannelInitializer<>() {
          @Override
          protected void initChannel(Channel connection) {
            accept(connection);
          }
        });
    try {
      this.listener = HostPort.bind(bootstrap, address);
    } catch (Failure e) {
      close();
      throw e;
    }
  }

  public InetSocketAddress address() {
    return (InetSocketAddress) listener.localAddress();
  }

  /** Serves a chain at the URL's path: as PEM, or for .der and .cer only its leaf, as DER. */
  public void publish(URI url, List<X509Certificate> chain) throws GeneralSecurityException {
    String path = url.getRawPath() == null || url.getRawPath().isEmpty() ? "/" : url.getRawPath();
    Document document =
        path.endsWith(".der") || path.endsWith(".cer")
            ? new Document("application/pkix-cert", chain.get(0).getEncoded())
            : new Document(
                "application/pem-certificate-chain", X509Codec.pem(chain).getBytes(UTF_8));
    if (documentsByPath.putIfAbsent(path, document) != null) {
      throw new IllegalArgumentException("Two certificates cannot share the path " + path);
    }
  }

  private void accept(Channel connection) {
    if (connections.size() >= MAX_CONNECTIONS) {
      connection.close();
      return;
    }
    connections.add(connection);
    var cutOff = loop.schedule(() -> connection.close(), MAX_CONNECTION_SECONDS, TimeUnit.SECONDS);
    connection.closeFuture().addListener(closed -> cutOff.cancel(false));
    if (tls != null) {
      SSLEngine engine = tls.createSSLEngine();
      engine.setUseClientMode(false);
      connection.pipeline().addLast(new SslHandler(engine));
    }
    connection.pipeline().addLast(new HttpServerCodec(), new Download());
  }

  /** Answers a connection's first request, and closes it. */
  private final class Download extends SimpleChannelInboundHandler<HttpObject> {
    private boolean answered;

    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpObject message) {
      if (answered || !(message instanceof HttpRequest request)) {
        return;
      }
      answered = true;
      boolean reads = List.of(HttpMethod.GET, HttpMethod.HEAD).contains(request.method());
      Document found =
          reads ? documentsByPath.get(new QueryStringDecoder(request.uri()).rawPath()) : null;
      Document document = found != null ? found : new Document("text/plain", new byte[0]);
      var response =
          new DefaultFullHttpResponse(
              HttpVersion.HTTP_1_1,
              found != null ? HttpResponseStatus.OK : HttpResponseStatus.NOT_FOUND,
              Unpooled.wrappedBuffer(document.content()));
      response.headers().setInt(HttpHeaderNames.CONTENT_LENGTH, document.content().length);
      response.headers().set(HttpHeaderNames.CONTENT_TYPE, document.type());
      response.headers().set(HttpHeaderNames.CONNECTION, HttpHeaderValues.CLOSE);
      context.writeAndFlush(response).addListener(ChannelFutureListener.CLOSE);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      context.close();
    }
  }

  @Override
  public void close() {
    loop.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
  }
}
