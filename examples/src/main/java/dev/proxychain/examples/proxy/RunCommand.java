package dev.proxychain.examples.proxy;

import static java.util.Objects.requireNonNull;

import dev.proxychain.client.CredentialClient;
import dev.proxychain.examples.identity.IdentityOptions;
import dev.proxychain.proxy.ProxyBuilder;
import dev.proxychain.proxy.SipProxy;
import dev.proxychain.proxy.WarmUp;
import dev.proxychain.proxy.transport.Endpoint;
import dev.proxychain.runtime.cli.CommandLineOnly;
import dev.proxychain.runtime.cli.Foreground;
import dev.proxychain.runtime.cli.MetricsOption;
import dev.proxychain.runtime.cli.ServiceCommand;
import io.micrometer.core.instrument.Gauge;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code run}: the proxy, until it is told to stop. */
@Command(
    name = "run",
    description = "Run the proxy: a registrar, or an edge in front of a PBX.",
    sortOptions = false,
    abbreviateSynopsis = true)
public final class RunCommand extends ServiceCommand {
  private static final Logger log = LoggerFactory.getLogger(RunCommand.class);

  @Mixin private final AuthenticationOptions authentication = new AuthenticationOptions();
  @Mixin private final RelayOptions relay = new RelayOptions();
  @Mixin private final LocationOptions location = new LocationOptions();
  @Mixin private final TransportOptions transport = new TransportOptions();

  @Mixin private final OperationOptions operation = new OperationOptions();
  @Mixin private final IdentityOptions identity = new IdentityOptions();
  @Mixin private final MetricsOption metrics = new MetricsOption();

  @Option(
      names = "--warm-up",
      paramLabel = "SECONDS",
      description =
          "Until when, from the start, the JIT may warm up before ready. Default: ${DEFAULT-VALUE}.")
  private int warmUpSeconds = 9;

  @Option(
      names = "--check-config",
      description = "Try the options and their files, and exit. It opens no port.")
  @CommandLineOnly
  private boolean checkOnly;

  private @Nullable SipProxy proxy;

  private ProxyBuilder settings() throws IOException {
    if (warmUpSeconds < 0 || warmUpSeconds > 600) {
      throw new IllegalArgumentException("--warm-up is from 0 to 600 seconds");
    }
    ProxyBuilder settings = SipProxy.builder();
    relay.applyTo(settings);
    location.applyTo(settings, authentication.bundle());
    transport.applyTo(settings);
    operation.applyTo(settings);
    return settings.numberPlan(identity.numberPlan());
  }

  /** Fails where a start would, as far as that shows without a port or a server. */
  private ProxyBuilder checkedSettings() throws IOException {
    ProxyBuilder settings = settings();
    settings.check();
    authentication.check();
    return settings;
  }

  @Override
  protected boolean finishesWithoutStarting() throws IOException {
    if (checkOnly) {
      checkedSettings();
      identity.check();
      out().println("The configuration is good.");
    }
    return checkOnly;
  }

  @Override
  protected Set<String> reloadable() {
    return IdentityOptions.reloadableAnd("--upstream", "--route", "--trust");
  }

  @Override
  protected void reload(Object changedCommand) throws IOException {
    var changed = (RunCommand) changedCommand;
    ProxyBuilder settings = changed.checkedSettings();
    identity.reload(changed.identity);
    requireNonNull(proxy).reload(settings);
  }

  @Override
  protected String start(Foreground foreground) throws IOException, InterruptedException {
    ProxyBuilder settings = settings();
    Optional<CredentialClient> client =
        authentication.applyTo(settings, relay.firstName()).map(foreground::own);
    relay.bindingsFile(authentication.bundle(), log::warn).ifPresent(settings::bindingsFile);

    var readiness = new Readiness(client, authentication);
    String monitor = readiness.serveMetrics(metrics, foreground, settings::metrics);
    settings.filter(identity.start(foreground::own, settings.metrics));
    settings
        .startedWhen(readiness::hasStarted)
        .problem(service::problem)
        .problem(identity::problem);
    if (identity.certificateExpiry().isPresent()) {
      settings.certificate(
          "identity", () -> identity.certificateExpiry().orElseThrow().toEpochMilli());
    }
    Gauge.builder("proxychain.proxy.reload.failed", () -> service.problem().isPresent() ? 1 : 0)
        .register(settings.metrics);
    CompletableFuture<?> warmUp =
        WarmUp.start(settings, identity::warmUpFilter, () -> mayWarmUp(readiness));
    readiness.waitBeforeListening();
    SipProxy started = foreground.own(settings.start());
    proxy = started;
    foreground.own(
        () -> {
          readiness.startDraining();
          started.drain(operation.drainTimeout());
        });
    readiness.finishStarting(warmUp);
    return started.endpoints().stream().map(Endpoint::toString).collect(Collectors.joining(" "))
        + monitor;
  }

  // While the preload goes on, readiness has to wait anyway.
  private boolean mayWarmUp(Readiness readiness) {
    long uptime = ManagementFactory.getRuntimeMXBean().getUptime();
    return warmUpSeconds > 0
        && (readiness.isPreloading() || uptime < Duration.ofSeconds(warmUpSeconds).toMillis());
  }
}
