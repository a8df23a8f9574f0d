package dev.proxychain.server.internal.command;

import dev.proxychain.internal.chain.ChainTerms;
import dev.proxychain.runtime.HostPort;
import dev.proxychain.runtime.cli.Foreground;
import dev.proxychain.runtime.cli.MetricsOption;
import dev.proxychain.runtime.cli.Service;
import dev.proxychain.runtime.monitor.MonitorEndpoint;
import dev.proxychain.server.internal.api.Api;
import dev.proxychain.server.internal.console.Console;
import dev.proxychain.server.internal.database.Role;
import dev.proxychain.server.internal.home.Home;
import dev.proxychain.server.internal.http.AdminServer;
import dev.proxychain.server.internal.http.AdminSettings;
import dev.proxychain.server.internal.http.Route;
import dev.proxychain.server.internal.serve.CredentialServer;
import dev.proxychain.server.internal.serve.IssuingPolicy;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "serve", description = "Issue credentials to proxies until stopped.")
final class ServeCommand extends HomeCommand implements Callable<Integer> {
  private static final int MAX_SECONDS = 30 * 24 * 3600;

  @Option(
      names = "--listen",
      paramLabel = "HOST:PORT",
      defaultValue = "127.0.0.1:7400",
      description = "Where proxies connect. Default: ${DEFAULT-VALUE}.")
  private InetSocketAddress listen;

  @Mixin private final MetricsOption metrics = new MetricsOption();

  @Mixin private final AdminOptions admin = new AdminOptions();

  @Mixin private final Service service = new Service();

  @Option(
      names = "--chain-length",
      paramLabel = "N",
      description = "The usual length of a chain. Default: ${DEFAULT-VALUE}.")
  private int chainLength = IssuingPolicy.DEFAULT.chainLength();

  @Option(
      names = "--max-chain-length",
      paramLabel = "N",
      description = "The most that a chain grows to. Default: ${DEFAULT-VALUE}.")
  private int maxChainLength = IssuingPolicy.DEFAULT.maxChainLength();

  @Option(
      names = "--chain-seconds",
      paramLabel = "N",
      description = "The longest that a chain lasts. Default: ${DEFAULT-VALUE}.")
  private int chainSeconds = (int) IssuingPolicy.DEFAULT.chainLifetime().toSeconds();

  @Option(
      names = "--lease-seconds",
      paramLabel = "N",
      description = "How long a Digest lease lasts. Default: ${DEFAULT-VALUE}.")
  private int leaseSeconds = (int) IssuingPolicy.DEFAULT.leaseLifetime().toSeconds();

  @Option(
      names = "--busy-rate",
      paramLabel = "N",
      description = "Queries a second from which all chains get longer. Default: ${DEFAULT-VALUE}.")
  private int busyRate = IssuingPolicy.DEFAULT.busyRate();

  @Option(
      names = "--drain-seconds",
      paramLabel = "N",
      description =
          "How long to serve on after SIGTERM while /ready fails, for a load balancer. Default: ${DEFAULT-VALUE}.")
  private int drainSeconds = 0;

  @Override
  public Integer call() throws IOException, InterruptedException {
    var policy =
        new IssuingPolicy(
            inRange("--chain-length", chainLength, 1, ChainTerms.MAX_LENGTH),
            inRange("--max-chain-length", maxChainLength, chainLength, ChainTerms.MAX_LENGTH),
            Duration.ofSeconds(inRange("--chain-seconds", chainSeconds, 10, MAX_SECONDS)),
            Duration.ofSeconds(inRange("--lease-seconds", leaseSeconds, 10, MAX_SECONDS)),
            atLeast("--busy-rate", busyRate, 1));
    Duration drain = Duration.ofSeconds(inRange("--drain-seconds", drainSeconds, 0, 600));
    AdminSettings api = admin.settings(this).orElse(null);
    try (Foreground foreground = service.begin()) {
      Home home = foreground.own(Home.open(folder(), Role.SERVER, clock()));
      PrometheusMeterRegistry registry = MonitorEndpoint.newRegistry();
      var server = foreground.own(new CredentialServer(home, listen, policy, registry));
      String details = HostPort.format(server.address()) + " realm " + home.realm();
      Optional<String> monitor = metrics.serve(foreground, () -> registry, server::whyNotReady);
      details += monitor.map(" metrics "::concat).orElse("");
      if (api != null) {
        List<Route> routes = new ArrayList<>(Api.routes(home, server));
        routes.addAll(Console.routes());
        var adminServer = foreground.own(new AdminServer(api, home.tokens(), routes));
        server.watchAdminCertificate(adminServer::certificateExpiry);
        details += " admin " + adminServer.url();
      }
      foreground.<AutoCloseable>own(() -> server.drain(drain));
      service.serve(details, Set.of(), Service.Reloader.NOTHING);
    }
    return 0;
  }
}
