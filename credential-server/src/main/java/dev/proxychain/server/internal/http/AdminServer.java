package dev.proxychain.server.internal.http;

import static java.util.Objects.requireNonNullElse;

import dev.proxychain.internal.log.Causes;
import dev.proxychain.runtime.Failure;
import dev.proxychain.runtime.HostPort;
import dev.proxychain.server.internal.token.TokenStore;
import io.github.bucket4j.TimeMeter;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.SslConnectionFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves routes over HTTP/1.1. The tokens' database must stay open until this is closed. */
public final class AdminServer implements AutoCloseable {
  static final int MAX_CONNECTIONS = 512;
  static final int MAX_CONNECTIONS_PER_SENDER = 192;
  static final int MAX_HEADER_BYTES = 8192;

  private static final Logger log = LoggerFactory.getLogger(AdminServer.class);
  private static final Duration IDLE = Duration.ofSeconds(30);
  private static final Duration IDLE_WHEN_FULL = Duration.ofSeconds(2);
  private static final int MAX_THREADS = 12;
  private static final int RELOAD_SECONDS = 2;

  // A name may hold a slash, a backslash, a percent sign or only dots. That is ambiguous only to a
  // server that decodes a path before it routes, or maps it to a file, and this one does neither.
  private static final UriCompliance ANY_NAME =
      UriCompliance.DEFAULT.with(
          "ANY_NAME",
          UriCompliance.Violation.AMBIGUOUS_PATH_SEPARATOR,
          UriCompliance.Violation.AMBIGUOUS_PATH_ENCODING,
          UriCompliance.Violation.AMBIGUOUS_PATH_SEGMENT,
          UriCompliance.Violation.SUSPICIOUS_PATH_CHARACTERS);

  private final Workers workers = new Workers(MAX_CONNECTIONS);
  private final ScheduledExecutorService renewals =
      Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("admin-tls", true));
  private final Server jetty;
  private final String url;
  private final @Nullable AdminTls tls;

  /** Starts listening; port 0 picks a free port. */
  public AdminServer(AdminSettings settings, TokenStore tokens, List<Route> routes)
      throws IOException {
    this(settings, tokens, routes, TimeMeter.SYSTEM_NANOTIME);
  }

  /** The same, with the clock of the rate limits. */
  AdminServer(AdminSettings settings, TokenStore tokens, List<Route> routes, TimeMeter time)
      throws IOException {
    tls = settings.tls() == null ? null : new AdminTls(settings.tls());
    var threads = new QueuedThreadPool(MAX_THREADS, 2);
    threads.setName("admin-http");
    threads.setDaemon(true);
    jetty = new Server(threads);
    ServerConnector connector = connector(jetty, settings, tls);
    jetty.addConnector(connector);
    var limit = new NetworkConnectionLimit(MAX_CONNECTIONS, jetty);
    limit.setEndPointIdleTimeout(IDLE_WHEN_FULL.toMillis());
    jetty.addBean(limit);
    jetty.setHandler(
        new ApiHandler(
            new Router(routes), new TokenAuthenticator(tokens, settings, time), workers));
    jetty.setErrorHandler(ApiHandler::handleError);
    try {
      jetty.start();
    } catch (Exception e) {
      close();
      throw new Failure(
          "Cannot listen on %s: %s. Choose a free port on one of this machine's addresses."
              .formatted(
                  HostPort.format(settings.address()),
                  Causes.describe(requireNonNullElse(e.getCause(), e))),
          e);
    }
    var bound = new InetSocketAddress(settings.address().getAddress(), connector.getLocalPort());
    url = (tls == null ? "http://" : "https://") + HostPort.format(bound);
    if (tls != null) {
      var unused =
          renewals.scheduleWithFixedDelay(
              tls::reload, RELOAD_SECONDS, RELOAD_SECONDS, TimeUnit.SECONDS);
    }
  }

  private static ServerConnector connector(
      Server jetty, AdminSettings settings, @Nullable AdminTls tls) {
    var config = new HttpConfiguration();
    config.setSendServerVersion(false);
    config.setRequestHeaderSize(MAX_HEADER_BYTES);
    config.setUriCompliance(ANY_NAME);
    // Otherwise a token that differs only in case from the connection's last one is read as that.
    config.setHeaderCacheCaseSensitive(true);
    // There is one certificate, and it is the client's job to check its name.
    config.addCustomizer(new SecureRequestCustomizer(false));
    var http = new HttpConnectionFactory(config);
    var connector =
        tls == null
            ? new ServerConnector(jetty, 1, 1, http)
            : new ServerConnector(
                jetty, 1, 1, new SslConnectionFactory(tls.factory(), http.getProtocol()), http);
    if (tls != null) {
      connector.addBean(tls);
    }
    connector.setHost(settings.address().getAddress().getHostAddress());
    connector.setPort(settings.address().getPort());
    connector.setIdleTimeout(IDLE.toMillis());
    connector.setAcceptQueueSize(MAX_CONNECTIONS);
    if (!settings.behindTlsProxy()) {
      http.addEventListener(new ConnectionsPerSender(MAX_CONNECTIONS_PER_SENDER));
    }
    return connector;
  }

  /** Returns where it listens, as in {@code http://127.0.0.1:7480}. */
  public String url() {
    return url;
  }

  /** Returns when its certificate expires, if it has one. */
  public Optional<Instant> certificateExpiry() {
    return Optional.ofNullable(tls).map(AdminTls::expiry);
  }

  @Override
  public void close() {
    renewals.shutdown();
    workers.close();
    try {
      jetty.stop();
    } catch (Exception e) {
      log.warn("The admin API did not stop cleanly: {}", Causes.describe(e));
    }
  }
}
