package dev.proxychain.examples.proxy;

import dev.proxychain.client.CredentialClient;
import dev.proxychain.examples.identity.IdentityOptions;
import dev.proxychain.proxy.ProxyBuilder;
import dev.proxychain.proxy.SipProxy;
import dev.proxychain.proxy.WarmUp;
import dev.proxychain.proxy.transport.Endpoint;
import dev.proxychain.runtime.cli.Foreground;
import dev.proxychain.runtime.cli.MetricsOption;
import dev.proxychain.runtime.cli.ServiceCommand;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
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
  @Mixin private final IdentityOptions identity = new IdentityOptions();
  @Mixin private final MetricsOption metrics = new MetricsOption();

  @Option(
      names = "--warm-up",
      paramLabel = "SECONDS",
      description =
          "Until when, from the start, the JIT may warm up before ready. Default: ${DEFAULT-VALUE}.")
  private int warmUpSeconds = 9;

  @Override
  protected String start(Foreground foreground) throws IOException, InterruptedException {
    if (warmUpSeconds < 0 || warmUpSeconds > 600) {
      throw new IllegalArgumentException("--warm-up is from 0 to 600 seconds");
    }
    ProxyBuilder settings = SipProxy.builder();
    relay.applyTo(settings);
    location.applyTo(settings, authentication.bundle());
    transport.applyTo(settings);
    Optional<CredentialClient> client =
        authentication.applyTo(settings, relay.firstName()).map(foreground::own);
    relay.bindingsFile(authentication.bundle(), log::warn).ifPresent(settings::bindingsFile);

    var readiness = new Readiness(client, authentication);
    String monitor = readiness.serveMetrics(metrics, foreground, settings::metrics);
    settings.filter(identity.start(foreground::own, settings.metrics));
    CompletableFuture<?> warmUp = WarmUp.start(settings, () -> mayWarmUp(readiness));
    readiness.waitBeforeListening();
    SipProxy proxy = foreground.own(settings.start());
    readiness.finishStarting(warmUp);
    return proxy.endpoints().stream().map(Endpoint::toString).collect(Collectors.joining(" "))
        + monitor;
  }

  // While the preload goes on, readiness has to wait anyway.
  private boolean mayWarmUp(Readiness readiness) {
    long uptime = ManagementFactory.getRuntimeMXBean().getUptime();
    return warmUpSeconds > 0
        && (readiness.isPreloading() || uptime < Duration.ofSeconds(warmUpSeconds).toMillis());
  }
}
