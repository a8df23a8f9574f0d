package dev.proxychain.examples.identity;

import static java.util.Objects.requireNonNull;

import dev.proxychain.examples.tls.TlsOptions;
import dev.proxychain.internal.log.Causes;
import dev.proxychain.proxy.Jit;
import dev.proxychain.proxy.service.ApiForm;
import dev.proxychain.proxy.service.IdentityService;
import dev.proxychain.proxy.service.IdentityService.Listen;
import dev.proxychain.proxy.service.Roles;
import dev.proxychain.runtime.cli.Foreground;
import dev.proxychain.runtime.cli.MetricsOption;
import dev.proxychain.runtime.cli.ServiceCommand;
import dev.proxychain.runtime.monitor.MonitorEndpoint;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.RuntimeMXBean;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code identity serve}. */
@Command(
    name = "serve",
    description = "Sign and verify for SBCs and other stacks, over HTTP and by SIP redirect.",
    sortOptions = false,
    abbreviateSynopsis = true)
final class ServeCommand extends ServiceCommand {
  private static final Logger log = LoggerFactory.getLogger(ServeCommand.class);

  @Option(
      names = "--listen",
      paramLabel = "URL",
      required = true,
      description = "http://HOST:PORT or https://; for SIP, udp://, tcp:// or tls://. Repeatable.")
  private List<String> listeners = new ArrayList<>();

  @Option(
      names = "--trust",
      paramLabel = "CIDR|NAME",
      required = true,
      description = "Serve this network, or this name in a client certificate. Repeatable.")
  private List<String> trusted = new ArrayList<>();

  @Option(
      names = "--form",
      paramLabel = "atis|3gpp",
      description = "Answer in this form alone where a request shows none. Default: in both.")
  private @Nullable String form;

  @Option(names = "--threads", paramLabel = "N", description = "Default: one for each core.")
  private int threads = Runtime.getRuntime().availableProcessors();

  @Option(
      names = "--max-backlog",
      paramLabel = "N",
      description =
          "Waiting signings, and as many verifications, before 503. Default: ${DEFAULT-VALUE}.")
  private int maxBacklog = 1024;

  @Option(
      names = "--warm-up",
      paramLabel = "SECONDS",
      description =
          "Until when, from the start, the JIT may warm up before ready. Default: ${DEFAULT-VALUE}.")
  private int warmUpSeconds = 9;

  @Mixin private final TlsOptions tls = new TlsOptions();
  @Mixin private final IdentityOptions identity = new IdentityOptions();
  @Mixin private final MetricsOption metrics = new MetricsOption();

  private volatile Optional<String> whyNotReady = Optional.of("starting");
  private @Nullable IdentityService running;

  @Override
  protected String start(Foreground foreground) throws IOException {
    IdentityService.Settings settings = settings();
    long warmUpMillis = 1000L * inRange("--warm-up", warmUpSeconds, 0, 600);
    var registry = MonitorEndpoint.newRegistry();
    Optional<String> monitor = metrics.serve(foreground, () -> registry, () -> whyNotReady);
    Roles roles = identity.startRoles(foreground::own, registry);
    warmUp(warmUpMillis);
    IdentityService started = foreground.own(IdentityService.start(settings, roles, registry));
    running = started;
    foreground.own(() -> whyNotReady = Optional.of("stopping"));
    whyNotReady = Optional.empty();
    return started.listeners().stream().map(Listen::toString).collect(Collectors.joining(" "))
        + monitor.map(" http://"::concat).orElse("");
  }

  private void warmUp(long untilUptimeMillis) {
    RuntimeMXBean jvm = ManagementFactory.getRuntimeMXBean();
    if (jvm.getUptime() >= untilUptimeMillis) {
      return;
    }
    try {
      var jit = new Jit();
      long calls =
          ServiceWarmUp.run(identity, () -> jvm.getUptime() < untilUptimeMillis && !jit.isIdle());
      log.debug("Warmed up with {} calls", calls);
    } catch (IOException | RuntimeException e) {
      log.warn("The first calls will be slow, since the warm-up failed: {}", Causes.describe(e));
    }
  }

  private IdentityService.Settings settings() {
    return new IdentityService.Settings(
        listeners.stream().map(Listen::parse).toList(),
        trusted,
        tls.files(),
        forms(),
        inRange("--threads", threads, 1, 256),
        atLeast("--max-backlog", maxBacklog, 1));
  }

  @Override
  protected Set<String> reloadable() {
    return IdentityOptions.reloadableAnd("--trust");
  }

  @Override
  protected void reload(Object changedCommand) throws IOException {
    var changed = (ServeCommand) changedCommand;
    List<String> callers = changed.settings().trusted();
    identity.reload(changed.identity);
    requireNonNull(running).trust(callers);
  }

  private List<ApiForm> forms() {
    if (form == null) {
      return List.of(ApiForm.values());
    }
    checkUsage(form.matches("(?i)atis|3gpp"), "--form takes atis or 3gpp");
    return List.of(form.equalsIgnoreCase("atis") ? ApiForm.ATIS : ApiForm.THREE_GPP);
  }
}
