package dev.proxychain.examples.proxy;

import dev.proxychain.client.CredentialClient;
import dev.proxychain.client.PreloadProgress;
import dev.proxychain.examples.identity.IdentityOptions;
import dev.proxychain.internal.log.Causes;
import dev.proxychain.proxy.ProxyBuilder;
import dev.proxychain.proxy.SipProxy;
import dev.proxychain.proxy.transport.Endpoint;
import dev.proxychain.runtime.HostPort;
import dev.proxychain.runtime.cli.Foreground;
import dev.proxychain.runtime.monitor.MonitorEndpoint;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code run}: the proxy, until it is told to stop. */
@Command(
    name = "run",
    description = "Run the proxy: a registrar, or an edge in front of a PBX.",
    sortOptions = false,
    abbreviateSynopsis = true)
public final class RunCommand implements Callable<Integer> {
  private static final Logger log = LoggerFactory.getLogger(RunCommand.class);
  private static final Duration WAIT_FOR_SERVER = Duration.ofSeconds(10);
  private static final long PROGRESS_INTERVAL_NANOS = Duration.ofSeconds(1).toNanos();

  @Spec private CommandSpec spec;
  @Mixin private final AuthenticationOptions authentication = new AuthenticationOptions();
  @Mixin private final RelayOptions relay = new RelayOptions();
  @Mixin private final TransportOptions transport = new TransportOptions();
  @Mixin private final IdentityOptions identity = new IdentityOptions();

  @Option(
      names = "--metrics",
      paramLabel = "HOST:PORT",
      description = "Serve /metrics, /health and /ready over HTTP.")
  private @Nullable InetSocketAddress metricsAddress;

  private volatile boolean started;

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (var foreground = new Foreground()) {
      foreground.ready(spec.commandLine().getOut(), start(foreground));
    } catch (IllegalArgumentException wrong) {
      throw new ParameterException(spec.commandLine(), wrong.getMessage(), wrong);
    }
    return 0;
  }

  /** Starts every part, and returns the addresses for the {@code ready} line. */
  private String start(Foreground foreground) throws IOException, InterruptedException {
    ProxyBuilder settings = SipProxy.builder();
    relay.applyTo(settings);
    transport.applyTo(settings);
    Optional<CredentialClient> client =
        authentication.applyTo(settings, relay.firstName()).map(foreground::own);
    relay.bindingsFile(authentication.bundle(), log::warn).ifPresent(settings::bindingsFile);

    String monitor = "";
    if (metricsAddress != null) {
      PrometheusMeterRegistry registry = MonitorEndpoint.newRegistry();
      settings.metrics(registry);
      client.ifPresent(source -> CredentialMetrics.publish(source, registry));
      var endpoint = new MonitorEndpoint(metricsAddress, registry, () -> whyNotReady(client));
      monitor = " http://" + HostPort.format(foreground.own(endpoint).address());
    }
    settings.filter(identity.start(foreground::own, settings.metrics));
    SipProxy proxy = foreground.own(settings.start());
    if (client.isPresent()) {
      preload(client.get());
    } else {
      log.warn("With --auth none, anyone who reaches this proxy can register and call");
    }
    started = true;
    return proxy.endpoints().stream().map(Endpoint::toString).collect(Collectors.joining(" "))
        + monitor;
  }

  // With no server it still starts: calls in progress need it, and the client keeps trying.
  private void preload(CredentialClient client) throws InterruptedException {
    boolean wanted = !authentication.fetchesOnEveryRequest();
    try {
      client.awaitReady(WAIT_FOR_SERVER);
      if (wanted) {
        client.preload(progressLog()).get();
      }
    } catch (IOException | ExecutionException e) {
      log.warn("Starting without a preload. {}", Causes.describe(e));
      if (wanted) {
        // The client remembers the request, and preloads once a server answers.
        var unused = client.preload(progressLog());
      }
    }
  }

  private static Consumer<PreloadProgress> progressLog() {
    var last = new AtomicLong(System.nanoTime());
    return progress -> {
      if (System.nanoTime() - last.get() >= PROGRESS_INTERVAL_NANOS) {
        last.set(System.nanoTime());
        log.info("Preloading: {} of {} users", progress.loaded(), progress.total());
      }
    };
  }

  // Cached credentials keep a proxy useful through an outage, so it stays ready while it has any.
  private Optional<String> whyNotReady(Optional<CredentialClient> client) {
    if (!started) {
      return Optional.of("starting");
    }
    return client
        .map(CredentialClient::statistics)
        .filter(now -> !now.ready() && now.homeUsers() + now.roamingUsers() == 0)
        .map(now -> "no credential server answers, and no credentials are at hand");
  }
}
