package dev.proxychain.proxy.service;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.proxychain.internal.sip.Syntax;
import dev.proxychain.proxy.locate.TrustList;
import dev.proxychain.proxy.transport.HttpPorts;
import dev.proxychain.proxy.transport.Limits;
import dev.proxychain.proxy.transport.Listener;
import dev.proxychain.proxy.transport.Origins;
import dev.proxychain.proxy.transport.TlsFiles;
import dev.proxychain.proxy.transport.Transport;
import dev.proxychain.proxy.transport.Transports;
import dev.proxychain.proxy.transport.Workers;
import dev.proxychain.runtime.HostPort;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A running signing and verification service. */
public final class IdentityService implements AutoCloseable {
  /** Where to listen, such as {@code https://192.0.2.1:8443}. */
  public record Listen(String scheme, InetSocketAddress address) {
    private static final Pattern FORM = Pattern.compile("(https?|udp|tcp|tls)://([^/]+)/?");

    public static Listen parse(String url) {
      Matcher parts = FORM.matcher(Syntax.lowerCase(url));
      if (!parts.matches()) {
        throw new IllegalArgumentException(
            "--listen takes http://HOST:PORT, or the same with https, udp, tcp or tls");
      }
      return new Listen(parts.group(1), HostPort.parse(parts.group(2)));
    }

    boolean isSecure() {
      return scheme.equals("https") || scheme.equals("tls");
    }

    @Override
    public String toString() {
      return scheme + "://" + HostPort.format(address);
    }
  }

  /**
   * How the service is reached.
   *
   * @param trusted the networks and certificate names that are served
   * @param forms those in which to answer a request that does not show its own
   * @param maxBacklog signings, and as many verifications, past which a request gets 503
   */
  public record Settings(
      List<Listen> listeners,
      List<String> trusted,
      @Nullable TlsFiles tls,
      List<ApiForm> forms,
      int threads,
      int maxBacklog) {
    public Settings {
      if (tls == null && listeners.stream().anyMatch(Listen::isSecure)) {
        throw new IllegalArgumentException(
            "An https:// or tls:// listener needs --tls-cert and --tls-key");
      }
      if (new TrustList(trusted).hasNames() && (tls == null || tls.authorities() == null)) {
        throw new IllegalArgumentException(
            "--trust NAME is proved by a TLS client certificate, so it needs --tls-ca");
      }
    }
  }

  private static final int REFRESH_SECONDS = 30;
  private static final Duration DRAIN_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration DRAIN_POLL = Duration.ofMillis(10);

  private final ServiceState state;
  private final Workers workers;
  private final List<Listen> bound = new ArrayList<>();
  private final ScheduledExecutorService refresher =
      Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("sip-refresh", true));
  private @Nullable HttpPorts http;
  private @Nullable Transports sip;

  private IdentityService(Settings settings, Roles roles, MeterRegistry metrics) {
    this.state = new ServiceState(roles, settings.trusted(), settings.maxBacklog(), metrics);
    this.workers = new Workers(settings.threads(), Duration.ZERO, settings.maxBacklog(), metrics);
  }

  /** Starts to listen. The roles' signer and verifier stay the caller's to close. */
  public static IdentityService start(Settings settings, Roles roles, MeterRegistry metrics)
      throws IOException {
    var service = new IdentityService(settings, roles, metrics);
    try {
      service.listen(settings, metrics);
      return service;
    } catch (IOException | RuntimeException e) {
      service.close();
      throw e;
    }
  }

  private void listen(Settings settings, MeterRegistry metrics) throws IOException {
    var refused = metrics.counter("proxychain.proxy.dropped", "cause", "too_many_connections");
    var ports =
        new HttpPorts(workers, settings.tls(), new HttpApi(state, settings.forms()), refused);
    http = ports;
    var transports =
        new Transports(workers, flow -> null, settings.tls(), Origins.ANY, Limits.DEFAULT, metrics);
    sip = transports;
    var redirects = new Redirects(state, transports);
    workers.all().forEach(worker -> worker.deliverTo(packet -> redirects.receive(packet, worker)));
    for (Listen listen : settings.listeners()) {
      InetSocketAddress address = HostPort.resolve(listen.address());
      if (listen.scheme().startsWith("http")) {
        bound.add(new Listen(listen.scheme(), ports.bind(address, listen.isSecure())));
      } else {
        var transport = Transport.valueOf(listen.scheme().toUpperCase(Locale.ROOT));
        Listener listener = transports.bind(transport, address, at -> Listener.at(transport, at));
        bound.add(new Listen(listen.scheme(), listener.bound()));
      }
    }
    transports.start();
    for (Runnable task : List.<Runnable>of(ports::refresh, transports::refresh)) {
      var unused =
          refresher.scheduleWithFixedDelay(task, REFRESH_SECONDS, REFRESH_SECONDS, SECONDS);
    }
  }

  /** Serves these callers from now on, also on the connections that are open. */
  public void trust(List<String> callers) {
    state.callers = new TrustList(callers);
  }

  /** Returns where it listens, with the ports that it really has. */
  public List<Listen> listeners() {
    return List.copyOf(bound);
  }

  /** Takes no more connections, answers what it has taken, and stops. */
  @Override
  public void close() throws IOException {
    state.draining = true;
    refresher.shutdownNow();
    if (http != null) {
      http.close();
    }
    long end = System.nanoTime() + DRAIN_TIMEOUT.toNanos();
    while (!(state.toSign.isEmpty() && state.toVerify.isEmpty()) && end - System.nanoTime() > 0) {
      LockSupport.parkNanos(DRAIN_POLL.toNanos());
    }
    workers.close();
    if (sip != null) {
      sip.close();
    }
  }
}
