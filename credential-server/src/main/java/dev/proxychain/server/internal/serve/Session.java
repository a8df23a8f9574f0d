package dev.proxychain.server.internal.serve;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.proxychain.client.internal.wire.Answer;
import dev.proxychain.client.internal.wire.Question;
import dev.proxychain.client.internal.wire.ToProxy;
import dev.proxychain.client.internal.wire.ToServer;
import dev.proxychain.client.internal.wire.Wire;
import dev.proxychain.internal.log.Causes;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.CorruptedFrameException;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import io.netty.util.concurrent.ScheduledFuture;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection, from its TLS handshake on. It runs on the event loop, and never blocks. */
@SuppressWarnings("FutureReturnValueIgnored") // Nothing follows from how a close went.
final class Session extends SimpleChannelInboundHandler<ToServer> {
  private static final Logger log = LoggerFactory.getLogger(Session.class);
  private static final int MAX_SILENT_SECONDS = 30;
  private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(2);

  private final Channel channel;
  private final Services services;
  private final Connections connections;
  private final PendingReplies<Answer> answers =
      new PendingReplies<>(ANSWER_TIMEOUT, new Answer.None());

  private @Nullable Peer peer;
  private volatile @Nullable ChangeFeed feed;

  private @Nullable Preloader preloader;
  private int silentSeconds;

  Session(Channel channel, Services services, Connections connections) {
    this.channel = channel;
    this.services = services;
    this.connections = connections;
  }

  @Override
  public void channelActive(ChannelHandlerContext context) {
    connections.beginHandshake(channel);
    ScheduledFuture<?> ticks =
        context.executor().scheduleWithFixedDelay(this::tick, 1, 1, TimeUnit.SECONDS);
    channel.closeFuture().addListener(closed -> ticks.cancel(false));
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    connections.endHandshake(channel);
    connections.remove(this);
    if (peer != null) {
      log.info("The proxy {} is gone", peer.name());
    }
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event)
      throws SSLPeerUnverifiedException {
    if (!(event instanceof SslHandshakeCompletionEvent handshake)) {
      return;
    }
    connections.endHandshake(channel);
    if (handshake.isSuccess()) {
      SSLEngine engine = context.pipeline().get(SslHandler.class).engine();
      peer =
          new Peer(
              channel,
              (X509Certificate) engine.getSession().getPeerCertificates()[0],
              services.metrics());
      if (!connections.add(this)) {
        peer.refuse(ToProxy.Reason.UNAVAILABLE, "The server has too many connections.");
      }
    } else if (handshake.cause() instanceof SSLException cause) {
      // A port check that connects and leaves is not worth a warning.
      connections.reportBadClient(channel, cause);
    }
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, ToServer message) {
    if (peer == null || !peer.isOpen()) {
      return;
    }
    silentSeconds = 0;
    if (feed == null && message instanceof ToServer.Greeting greeting) {
      greet(peer, greeting);
    } else if (feed != null && message instanceof ToServer.Ping) {
      peer.send(new ToProxy.Pong());
    } else if (feed == null || !feed.isReady() || !serve(peer, message)) {
      peer.refuse(ToProxy.Reason.REJECTED, "A message came out of order.");
    }
  }

  private void greet(Peer peer, ToServer.Greeting greeting) {
    if (greeting.version() < Wire.FIRST_VERSION || greeting.version() > Wire.VERSION) {
      peer.refuse(
          ToProxy.Reason.VERSION,
          "The proxy speaks version %d and the server %d. Upgrade the older one."
              .formatted(greeting.version(), Wire.VERSION));
      return;
    }
    peer.speak(greeting.version());
    feed = new ChangeFeed(peer, services, greeting);
    preloader = new Preloader(peer, services);
    review(peer);
  }

  private boolean serve(Peer peer, ToServer message) {
    if (message instanceof ToServer.Queries queries) {
      services.queries().submit(peer, queries.asks());
    } else if (message instanceof ToServer.Preload preload) {
      requireNonNull(preloader).start(preload);
    } else if (message instanceof ToServer.PreloadAck ack) {
      requireNonNull(preloader).acknowledge(ack);
    } else if (message instanceof ToServer.Report report) {
      answers.complete(report.id(), report.answer());
    } else {
      return false;
    }
    return true;
  }

  private void tick() {
    if (peer == null) {
      return;
    }
    if (++silentSeconds > MAX_SILENT_SECONDS) {
      peer.refuse(ToProxy.Reason.REJECTED, "It was silent for " + MAX_SILENT_SECONDS + " s.");
    }
    review(peer);
  }

  private void review(Peer peer) {
    if (services.watcher().whyStale().isPresent()) {
      peer.refuse(ToProxy.Reason.UNAVAILABLE, "The server has lost its database.");
    } else if (peer.checkCertificate(services.home().clock()) && feed != null) {
      feed.sendPending();
    }
  }

  /** Says that the change log has moved. Any thread may call this. */
  void wake() {
    channel.eventLoop().execute(() -> review(requireNonNull(peer)));
  }

  /** Puts a question to the proxy, if it may hear it. Any thread may call this. */
  Optional<CompletableFuture<Survey.Response>> inquire(String server, Question question) {
    ChangeFeed greeted = feed;
    if (greeted == null || !greeted.isReady()) {
      return Optional.empty();
    }
    Peer proxy = requireNonNull(peer);
    if (question instanceof Question.OfAccount about
        && !proxy.scope().hasRealmOf(about.accountId())) {
      return Optional.empty();
    }
    CompletableFuture<Answer> answer =
        proxy.speaksFirstVersion()
            ? completedFuture(new Answer.None())
            : answers.ask(id -> proxy.send(new ToProxy.Inquiry(id, question)));
    return Optional.of(answer.thenApply(said -> new Survey.Response(server, proxy.name(), said)));
  }

  /** Tells the proxy to try another server. Any thread may call this. */
  void dismiss() {
    requireNonNull(peer).refuse(ToProxy.Reason.UNAVAILABLE, "The server is stopping.");
  }

  // A proxy that does not read its answers may ask no more.
  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    channel.config().setAutoRead(channel.isWritable());
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    if (peer != null && cause instanceof CorruptedFrameException) {
      connections.reportBadClient(channel, cause);
      peer.refuse(ToProxy.Reason.REJECTED, Causes.describe(cause));
      return;
    }
    if (peer != null && peer.isOpen()) {
      log.warn("The connection of the proxy {} failed: {}", peer.name(), Causes.describe(cause));
    }
    context.close();
  }
}
