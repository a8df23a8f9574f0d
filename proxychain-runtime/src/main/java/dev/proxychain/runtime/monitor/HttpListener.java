package dev.proxychain.runtime.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.internal.log.Causes;
import dev.proxychain.runtime.Failure;
import dev.proxychain.runtime.HostPort;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A read-only web server on a thread of its own. Each connection gets one answer. */
@SuppressWarnings("FutureReturnValueIgnored") // Nothing follows from how a close went.
public final class HttpListener implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(HttpListener.class);
  private static final int MAX_CONNECTION_SECONDS = 10;

  /** An answer, which may be cached for {@code maxAge} if that is not zero. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Page(int status, String type, byte[] content, Duration maxAge) {
    public Page(int status, String type, byte[] content) {
      this(status, type, content, Duration.ZERO);
    }

    public static Page text(int status, String text) {
      return new Page(status, "text/plain; charset=utf-8", text.getBytes(UTF_8));
    }
  }

  private final EventLoopGroup loop =
      new MultiThreadIoEventLoopGroup(
          1, new DefaultThreadFactory("http", true), NioIoHandler.newFactory());
  private final int maxConnections;
  private final @Nullable Supplier<SSLContext> tls;
  private final Function<String, Page> pages;
  private final Channel listener;
  private int connections;

  /**
   * Starts listening.
   *
   * @param tls null for plain HTTP
   * @param pages is given a path as it was sent, and must not block
   */
  public HttpListener(
      InetSocketAddress address,
      int maxConnections,
      @Nullable Supplier<SSLContext> tls,
      Function<String, Page> pages) {
    this.maxConnections = maxConnections;
    this.tls = tls;
    this.pages = pages;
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

  private void accept(Channel connection) {
    if (connections == maxConnections) {
      connection.close();
      return;
    }
    connections++;
    var cutOff = loop.schedule(() -> connection.close(), MAX_CONNECTION_SECONDS, TimeUnit.SECONDS);
    connection
        .closeFuture()
        .addListener(
            closed -> {
              connections--;
              cutOff.cancel(false);
            });
    if (tls != null) {
      SSLEngine engine = tls.get().createSSLEngine();
      engine.setUseClientMode(false);
      connection.pipeline().addLast(new SslHandler(engine));
    }
    connection.pipeline().addLast(new HttpServerCodec(), new Exchange());
  }

  private Page pageFor(HttpRequest request) {
    if (request.decoderResult().isFailure()) {
      return Page.text(400, "not HTTP\n");
    }
    return List.of(HttpMethod.GET, HttpMethod.HEAD).contains(request.method())
        ? pages.apply(new QueryStringDecoder(request.uri()).rawPath())
        : Page.text(405, "use GET\n");
  }

  @Override
  public void close() {
    loop.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
  }

  private final class Exchange extends SimpleChannelInboundHandler<Object> {
    private boolean answered;

    @Override
    protected void channelRead0(ChannelHandlerContext context, Object message) {
      if (answered || !(message instanceof HttpRequest request)) {
        return;
      }
      answered = true;
      Page page = pageFor(request);
      var response =
          new DefaultFullHttpResponse(
              HttpVersion.HTTP_1_1,
              HttpResponseStatus.valueOf(page.status()),
              Unpooled.wrappedBuffer(page.content()));
      response
          .headers()
          .set(HttpHeaderNames.ALLOW, "GET, HEAD")
          .set(HttpHeaderNames.CONTENT_TYPE, page.type())
          .set(HttpHeaderNames.CONNECTION, HttpHeaderValues.CLOSE)
          .setInt(HttpHeaderNames.CONTENT_LENGTH, page.content().length);
      if (!page.maxAge().isZero()) {
        response
            .headers()
            .set(HttpHeaderNames.CACHE_CONTROL, "public, max-age=" + page.maxAge().toSeconds());
      }
      context.writeAndFlush(response).addListener(ChannelFutureListener.CLOSE);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      log.debug("Closed an HTTP connection: {}", Causes.describe(cause));
      context.close();
    }
  }
}
