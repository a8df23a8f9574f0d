package dev.proxychain.proxy;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.proxychain.Authenticator;
import dev.proxychain.internal.log.Causes;
import dev.proxychain.proxy.forward.RequestFilter;
import dev.proxychain.proxy.locate.Connectable;
import dev.proxychain.proxy.locate.Peers;
import dev.proxychain.proxy.locate.TrustList;
import dev.proxychain.proxy.registrar.Bindings;
import dev.proxychain.proxy.report.BackgroundLog;
import dev.proxychain.proxy.transaction.Timers;
import dev.proxychain.proxy.transport.Endpoint;
import dev.proxychain.proxy.transport.Limits;
import dev.proxychain.proxy.transport.Listeners;
import dev.proxychain.proxy.transport.MessageSender;
import dev.proxychain.proxy.transport.Origins;
import dev.proxychain.proxy.transport.Transports;
import dev.proxychain.proxy.transport.Workers;
import dev.proxychain.runtime.file.FileErrors;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import javax.management.JMException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Has the JIT compile the paths of calls and registrations before real ones come, since a cold JVM
 * is too slow for a busy network. Imaginary phones use engines of their own, which have no socket
 * and share no table, key or metric with any other.
 */
public final class WarmUp implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(WarmUp.class);

  private static final int USERS = 512;
  private static final int CALLS_IN_A_ROUND = 64;
  // The compiler needs the CPU more than the phones do.
  private static final long REST_MILLIS = 10;
  // Transactions end within a second, so that their timers run too.
  private static final Timers QUICK = new Timers(Duration.ofMinutes(1), Duration.ofMinutes(1), 8);

  private final boolean stateless;
  private final MeterRegistry metrics;
  private final Authenticator authenticator;
  private final RequestFilter filter;
  private final List<Workers> threads = new ArrayList<>();

  private WarmUp(boolean stateless, RequestFilter filter, MeterRegistry metrics) {
    this.filter = filter;
    this.stateless = stateless;
    this.metrics = metrics;
    this.authenticator =
        Authenticator.builder()
            .credentials(new WarmUpAccounts())
            .onlyMethods(List.of("INVITE", "BYE"))
            .domains(List.of(WarmUpPhones.PROXY.host()))
            .listener(new AuthenticationLog(new BackgroundLog(metrics), metrics))
            .build();
  }

  /**
   * Warms up in the background, for a proxy with these settings, until the JIT is idle or there is
   * no more time. A failure is only logged. It tunes the whole JVM, and so is for the proxy's own
   * process.
   *
   * @param filter makes one like the proxy's for these metrics, which shares no key with that
   */
  public static CompletableFuture<?> start(
      ProxyBuilder settings,
      Function<MeterRegistry, RequestFilter> filter,
      BooleanSupplier hasTime) {
    if (!hasTime.getAsBoolean()) {
      return completedFuture(0L);
    }
    // Of the same kind as the proxy's, since the JIT compiles for the classes that it sees.
    MeterRegistry scratch =
        settings.metrics instanceof PrometheusMeterRegistry
            ? new PrometheusMeterRegistry(PrometheusConfig.DEFAULT)
            : new SimpleMeterRegistry();
    // Gauges would belong to one engine each.
    scratch.config().meterFilter(MeterFilter.deny(meter -> meter.getType() == Meter.Type.GAUGE));
    boolean stateless = !settings.stateful;
    return CompletableFuture.runAsync(
        () -> {
          try {
            Jit.addDirectives();
          } catch (IOException | JMException | RuntimeException e) {
            log.info("The JIT takes longer without our directives: {}", FileErrors.describe(e));
          }
          try {
            log.debug(
                "Warmed up with {} calls", run(stateless, filter.apply(scratch), scratch, hasTime));
          } catch (IOException | InterruptedException | RuntimeException e) {
            log.warn(
                "The first calls will be slow, since the warm-up failed: {}", Causes.describe(e));
          }
        },
        task -> new DefaultThreadFactory("warm-up", true).newThread(task).start());
  }

  /** Returns how many calls it completed. */
  static long run(
      boolean stateless, RequestFilter filter, MeterRegistry scratch, BooleanSupplier hasTime)
      throws IOException, InterruptedException {
    try (var warmUp = new WarmUp(stateless, filter, scratch)) {
      return warmUp.callWhile(hasTime);
    }
  }

  private long callWhile(BooleanSupplier hasTime) throws IOException, InterruptedException {
    // Three classes send, so that the JIT counts on none, and keeps its code when a socket does.
    List<WarmUpPhones> sites =
        List.of(
            start(true, phones -> (flow, bytes, failed) -> phones.take(bytes)),
            start(true, phones -> (flow, bytes, failed) -> phones.take(bytes)),
            start(false, phones -> (flow, bytes, failed) -> phones.take(bytes)));
    var jit = new Jit();
    long heap = 0;
    do {
      // Such a burst of garbage makes the JVM grow its heap, which it would then fill and keep.
      if (Runtime.getRuntime().totalMemory() > heap) {
        System.gc();
        heap = Runtime.getRuntime().totalMemory();
      }
      for (WarmUpPhones phones : sites) {
        phones.call(CALLS_IN_A_ROUND);
      }
      Thread.sleep(REST_MILLIS);
    } while (hasTime.getAsBoolean() && !jit.isIdle());
    return sites.stream().mapToLong(WarmUpPhones::completedCalls).sum();
  }

  private WarmUpPhones start(boolean isEdge, Function<WarmUpPhones, MessageSender> network)
      throws IOException {
    ProxyBuilder settings =
        new ProxyBuilder()
            .authenticator(authenticator)
            .stateless(stateless)
            .timers(QUICK)
            .filter(filter)
            .metrics(metrics);
    var listeners = new Listeners(List.of(WarmUpPhones.PROXY));
    List<Endpoint> upstreams =
        isEdge ? List.of(Endpoint.parse(WarmUpPhones.CALLEE.toString())) : List.of();
    var peers = new Peers(upstreams, Map.of(), new TrustList(List.of()));
    peers.all().forEach(peer -> peer.resolvedTo(List.of(WarmUpPhones.CALLEE)));
    var workers = new Workers(2, Duration.ZERO, Limits.DEFAULT.maxBacklog(), metrics);
    threads.add(workers);
    // It may connect to nobody, even if a signature makes a request too large for UDP.
    var transports =
        new Transports(workers, flow -> null, null, Origins.ANY, Limits.DEFAULT, metrics);
    var phones = new WarmUpPhones(workers, USERS, !isEdge);
    transports.sendThrough(WarmUpPhones.PROXY, network.apply(phones));
    new Engine(
            settings,
            listeners,
            peers,
            new Connectable(peers),
            transports,
            new Bindings(Bindings.DEFAULT_CAPACITY, Clock.systemUTC()))
        .runOn(workers);
    return phones;
  }

  @Override
  public void close() {
    threads.forEach(Workers::close);
  }
}
