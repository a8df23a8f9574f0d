package dev.proxychain.examples.proxy;

import static java.util.Objects.requireNonNull;

import dev.proxychain.proxy.ProxyBuilder;
import dev.proxychain.proxy.routing.SecurityAgreement;
import dev.proxychain.proxy.transport.Endpoint;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of {@code run} that say where it listens and where requests may go. */
final class RelayOptions {
  @Option(
      names = "--listen",
      paramLabel = "URL",
      defaultValue = "udp://127.0.0.1:5060",
      description =
          "udp://, tcp://, tls://, ws:// or wss://HOST:PORT. Repeatable. Default: ${DEFAULT-VALUE}.")
  private List<String> listeners = new ArrayList<>();

  @Option(
      names = "--advertise",
      paramLabel = "HOST[:PORT]",
      description = "The public address, if that is not the one listened on.")
  private List<String> advertised = new ArrayList<>();

  @Option(
      names = "--upstream",
      paramLabel = "[REALM=]URL",
      description =
          "A PBX or proxy for all requests, REGISTER too. Repeat for failover."
              + " A name with no port is looked up by SRV, and sip:NAME by NAPTR."
              + " Without it, be the registrar.")
  private List<String> upstreams = new ArrayList<>();

  @Option(
      names = "--route",
      paramLabel = "[REALM/]DOMAIN=URL",
      description =
          "The next hop for another domain, with * for all others, or with prefix:DIGITS for"
              + " dialled numbers. Repeatable.")
  private List<String> routes = new ArrayList<>();

  @Option(
      names = "--trust",
      paramLabel = "CIDR|NAME",
      description = "A network, or a TLS client certificate's name, that is not challenged.")
  private List<String> trusted = new ArrayList<>();

  @Option(names = "--domain", paramLabel = "HOST", description = "A host that counts as the realm.")
  private List<String> domains = new ArrayList<>();

  @Option(names = "--allow-inbound", description = "Let other domains call registered phones.")
  private boolean allowInbound;

  @Option(
      names = "--engine",
      paramLabel = "jain|netty",
      description = "jain is the default, stateful; netty is the same as --stateless.")
  private String engine = "jain";

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "Workers that handle messages. Default: one for each core.")
  private @Nullable Integer threads;

  @Option(
      names = "--batch-micros",
      paramLabel = "N",
      description = "Let steady traffic gather this long before it is read. Default: 0.")
  private @Nullable Integer batchMicros;

  @Option(names = "--stateless", description = "Forward without transactions, and do not fork.")
  private boolean stateless;

  @Option(
      names = "--bindings",
      paramLabel = "FILE",
      description = "Where registrations are kept across restarts. Default: BUNDLE.PORT.bindings.")
  private @Nullable Path bindings;

  @Option(
      names = "--sec-agree",
      paramLabel = "off|offer|require",
      description = "Security agreement (RFC 3329) with phones. Default: offer.")
  private SecurityAgreement.Policy securityAgreement = SecurityAgreement.Policy.OFFER;

  @Mixin private final NextHopOptions nextHops = new NextHopOptions();

  void applyTo(ProxyBuilder proxy) {
    listeners.forEach(proxy::listen);
    advertised.forEach(proxy::advertise);
    upstreams.forEach(upstream -> addUpstream(upstream, proxy));
    trusted.forEach(proxy::trust);
    domains.forEach(proxy::domain);
    routes.forEach(route -> addRoute(route, proxy));
    if (!engine.equalsIgnoreCase("jain") && !engine.equalsIgnoreCase("netty")) {
      throw new IllegalArgumentException("--engine is jain or netty");
    }
    boolean withoutTransactions = stateless || engine.equalsIgnoreCase("netty");
    proxy.allowInbound(allowInbound).stateless(withoutTransactions);
    proxy.securityAgreement(securityAgreement);
    nextHops.applyTo(proxy, withoutTransactions);
    if (threads != null) {
      proxy.threads(threads);
    }
    if (batchMicros != null) {
      proxy.batchInterval(Duration.of(batchMicros, ChronoUnit.MICROS));
    }
  }

  private static void addUpstream(String upstream, ProxyBuilder proxy) {
    String[] parts = upstream.split("=", 2);
    if (parts.length == 1 || parts[0].contains(":")) {
      proxy.upstream(upstream);
    } else {
      proxy.upstream(parts[0], parts[1]);
    }
  }

  private static void addRoute(String route, ProxyBuilder proxy) {
    String[] parts = route.split("=", 2);
    String[] key = parts[0].split("/", 2);
    if (parts.length < 2 || key[key.length - 1].isEmpty()) {
      throw new IllegalArgumentException(
          "--route takes DOMAIN=URL or prefix:DIGITS=URL, such as prefix:+44=udp://192.0.2.1:5060");
    }
    if (key.length == 1) {
      proxy.route(key[0], parts[1]);
    } else {
      proxy.route(key[0], key[1], parts[1]);
    }
  }

  /** Returns what stands for the realm when there is no bundle to name one. */
  String firstName() {
    return domains.isEmpty() ? Endpoint.parse(listeners.get(0)).host() : domains.get(0);
  }

  /** Returns the file for bindings. Proxies that share a bundle differ in their ports. */
  Optional<Path> bindingsFile(@Nullable Path bundle, Consumer<String> warn) {
    int port = Endpoint.parse(listeners.get(0)).port();
    if (bindings != null || bundle == null || port == 0) {
      return Optional.ofNullable(bindings);
    }
    Path file = Path.of(bundle + "." + port + ".bindings").toAbsolutePath();
    if (Files.isWritable(requireNonNull(file.getParent()))) {
      return Optional.of(file);
    }
    warn.accept("A restart will lose registrations. Give --bindings a file that can be written.");
    return Optional.empty();
  }
}
