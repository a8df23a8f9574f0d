package dev.proxychain.server.internal.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.server.internal.cli.Failure;
import dev.proxychain.server.internal.cli.HostPort;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serves {@code /metrics} (Prometheus), {@code /health} (200 while the process runs) and {@code
 * /ready} (200, or 503 with the reason), on a thread of its own.
 */
public final class MonitorEndpoint implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(MonitorEndpoint.class);
  private static final int MAX_CONNECTIONS = 64;
  private static final int MAX_CONNECTION_SECONDS = 10;

  private final EventLoopGroup loop =
      new MultiThreadIoEventLoopGroup(
          1, new DefaultThreadFactory("monitor", true), NioIoHandler.newFactory());
  private final PrometheusMeterRegistry registry;
  private final Supplier<Optional<String>> whyNotReady;
  private final Channel listener;
  private int connections;

  /**
   * Starts listening.
   *
   * @param whyNotReady empty when ready; it must not block
   */
  public MonitorEndpoint(
      InetSocketAddress address,
      PrometheusMeterRegistry registry,
      Supplier<Optional<String>> whyNotReady) {
    this.registry = registry;
    this.whyNotReady = whyNotReady;
    var bootstrap =
        new ServerBootstrap()
            .group(loop)
            .channel(NioServerSocketChannel.class)
            .childHandler(
                new ChannelInitializer<SocketChannel>() {
                  @Override
                  protected void initChannel(SocketChannel channel) {
                    channel.pipeline().addLast(new HttpServerCodec(), new Exchange());
                  }
                });
    try {
      listener = HostPort.bind(bootstrap, address);
    } catch (Failure e) {
      close();
      throw e;
    }
  }

  /** Returns a registry that already has the JVM's memory, threads, files, CPU and uptime. */
  public static PrometheusMeterRegistry newRegistry() {
    var registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    Stream.of(
            new JvmMemoryMetrics(),
            new JvmThreadMetrics(),
            new FileDescriptorMetrics(),
            new ProcessorMetrics(),
            new UptimeMetrics())
        .forEach(binder -> binder.bindTo(registry));
    return registry;
  }

  public InetSocketAddress address() {
    return (InetSocketAddress) listener.localAddress();
  }

  private FullHttpResponse answer(HttpRequest request) {
    if (request.decoderResult().isFailure()) {
      return text(HttpResponseStatus.BAD_REQUEST, "not HTTP\n");
    }
    if (!request.method().equals(HttpMethod.GET) && !request.method().equals(HttpMethod.HEAD)) {
      FullHttpResponse refusal = text(HttpResponseStatus.METHOD_NOT_ALLOWED, "use GET\n");
      refusal.headers().set(HttpHeaderNames.ALLOW, "GET, HEAD");
      return refusal;
    }
    return switch (new QueryStringDecoder(request.uri()).rawPath()) {
      case "/metrics" -> text(HttpResponseStatus.OK, registry.scrape());
      case "/health" -> text(HttpResponseStatus.OK, "ok\n");
      case "/ready" ->
          whyNotReady
              .get()
              .map(reason -> text(HttpResponseStatus.SERVICE_UNAVAILABLE, reason + "\n"))
              .orElseGet(() -> text(HttpResponseStatus.OK, "ready\n"));
      default -> text(HttpResponseStatus.NOT_FOUND, "try /metrics, /health or /ready\n");
    };
  }

  private static FullHttpResponse text(HttpResponseStatus status, String body) {
    ByteBuf content = Unpooled.wrappedBuffer(body.getBytes(UTF_8));
    var response = new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, status, content);
    response
        .headers()
        .set(HttpHeaderNames.CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")
        .set(HttpHeaderNames.CONNECTION, HttpHeaderValues.CLOSE)
        .setInt(HttpHeaderNames.CONTENT_LENGTH, content.readableBytes());
    return response;
  }

  @Override
  public void close() {
    loop.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
  }

  /** One connection, which gets one answer. */
  @SuppressWarnings("FutureReturnValueIgnored") // Nothing follows from how a close went.
  private final class Exchange extends SimpleChannelInboundHandler<Object> {
    private boolean answered;

    @Override
    public void channelActive(ChannelHandlerContext context) {
      int seconds = ++connections > MAX_CONNECTIONS ? 0 : MAX_CONNECTION_SECONDS;
      var deadline = context.executor().schedule(() -> context.close(), seconds, TimeUnit.SECONDS);
      context
          .channel()
          .closeFuture()
          .addListener(
              closed -> {
                connections--;
                deadline.cancel(false);
              });
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, Object message) {
      if (message instanceof HttpRequest request && !answered) {
        answered = true;
        context.writeAndFlush(answer(request)).addListener(ChannelFutureListener.CLOSE);
      }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      log.debug("Closed a monitoring connection: {}", Failure.describe(cause));
      context.close();
    }
  }
}
