package dev.proxychain.proxy;

import dev.proxychain.Authenticator;
import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.internal.sip.Realm;
import dev.proxychain.internal.sip.Syntax;
import dev.proxychain.proxy.call.DisabledAccounts;
import dev.proxychain.proxy.cluster.ClusterSettings;
import dev.proxychain.proxy.forward.RequestFilter;
import dev.proxychain.proxy.locate.NameServers;
import dev.proxychain.proxy.locate.Peers;
import dev.proxychain.proxy.locate.Routes;
import dev.proxychain.proxy.locate.TrustList;
import dev.proxychain.proxy.report.Events;
import dev.proxychain.proxy.routing.SecurityAgreement;
import dev.proxychain.proxy.transaction.Timers;
import dev.proxychain.proxy.transport.Endpoint;
import dev.proxychain.proxy.transport.Limits;
import dev.proxychain.proxy.transport.Origins;
import dev.proxychain.proxy.transport.TlsFiles;
import dev.proxychain.proxy.transport.Transports;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a {@link SipProxy}. It needs a listener, and one of {@link #authentication},
 * {@link #authenticator} and {@link #withoutAuthentication}.
 */
public final class ProxyBuilder {
  public static final Duration DEFAULT_PROBE_INTERVAL = Duration.ofSeconds(2);
  // Many NATs forget a UDP mapping after 30 s.
  public static final Duration DEFAULT_KEEP_ALIVE = Duration.ofSeconds(25);

  public static final Duration DEFAULT_LONGEST_CALL = Duration.ofHours(6);

  final List<Endpoint> listeners = new ArrayList<>();
  final List<Advertised> advertised = new ArrayList<>();
  final Routes routes = new Routes();
  final Map<String, Routes> realmRoutes = new LinkedHashMap<>();
  final List<String> trusted = new ArrayList<>();
  final List<String> domains = new ArrayList<>();
  Authenticator.@Nullable Builder authentication;
  @Nullable Authenticator authenticator;
  @Nullable String openRealm;
  @Nullable TlsFiles tls;
  Origins origins = Origins.ANY;
  @Nullable Path bindingsFile;
  @Nullable ClusterSettings cluster;
  byte[] tokenKey = Bytes16.random(new SecureRandom()).toByteArray();
  int threads = Runtime.getRuntime().availableProcessors();
  Duration batchInterval = Duration.ZERO;
  boolean stateful = true;
  boolean allowsInbound;
  RequestFilter filter = RequestFilter.NONE;
  UnaryOperator<String> numberPlan = UnaryOperator.identity();
  Limits limits = Limits.DEFAULT;
  Timers timers = Timers.DEFAULT;
  Duration probeInterval = DEFAULT_PROBE_INTERVAL;
  Duration keepAliveInterval = DEFAULT_KEEP_ALIVE;
  public MeterRegistry metrics = new SimpleMeterRegistry();
  SecurityAgreement.Policy securityAgreement = SecurityAgreement.Policy.OFFER;
  Set<Integer> failoverStatuses = Set.of(503);
  final List<InetSocketAddress> dnsServers = new ArrayList<>();
  NameServers.SystemResolver dns = InetAddress::getAllByName;
  @Nullable Path eventsFile;
  Duration longestCall = DEFAULT_LONGEST_CALL;
  Duration graceOfDisabled = DisabledAccounts.GRACE;
  BooleanSupplier started = () -> true;
  final Map<String, LongSupplier> certificates = new LinkedHashMap<>();
  final List<Supplier<Optional<String>>> problems = new ArrayList<>();

  ProxyBuilder() {}

  /** Adds a listener, such as {@code udp://127.0.0.1:5060}. Port 0 is any free one. */
  public ProxyBuilder listen(String endpoint) {
    listeners.add(endpoint("--listen", endpoint, Endpoint::parse));
    return this;
  }

  /** Names the public {@code HOST} or {@code HOST:PORT}; once for each IP version. */
  public ProxyBuilder advertise(String hostAndPort) {
    advertised.add(Advertised.parse(hostAndPort));
    return this;
  }

  /** Adds an upstream, after those that are preferred to it. With none, this is the registrar. */
  public ProxyBuilder upstream(String endpoint) {
    routes.upstreams().add(peer("--upstream", endpoint));
    return this;
  }

  /** Adds an upstream for one realm, which is trusted only within that realm. */
  public ProxyBuilder upstream(String realm, String endpoint) {
    routesOf(realm).upstreams().add(peer("--upstream", endpoint));
    return this;
  }

  /** Adds a next hop for another domain, for {@code *}, or for numbers with a {@code prefix:}. */
  public ProxyBuilder route(String key, String endpoint) {
    routes.addRoute(key, peer("--route", endpoint));
    return this;
  }

  /** Adds a next hop for one realm's calls, which comes before those of all realms. */
  public ProxyBuilder route(String realm, String key, String endpoint) {
    routesOf(realm).addRoute(key, peer("--route", endpoint));
    return this;
  }

  private Routes routesOf(String realm) {
    return realmRoutes.computeIfAbsent(
        Syntax.lowerCase(Realm.requireName(realm, "realm")), first -> new Routes());
  }

  /** Trusts an address, a network, or a name in a TLS client certificate. */
  public ProxyBuilder trust(String peer) {
    trusted.add(peer);
    return this;
  }

  /** Adds a host that counts as the realm. The listeners' own hosts always do. */
  public ProxyBuilder domain(String host) {
    domains.add(host);
    return this;
  }

  /** Authenticates with these settings, to which it adds the domains, the log and the metrics. */
  public ProxyBuilder authentication(Authenticator.Builder settings) {
    this.authentication = settings;
    return this;
  }

  /** Authenticates with this authenticator, exactly as it is. */
  public ProxyBuilder authenticator(Authenticator authenticator) {
    this.authenticator = authenticator;
    return this;
  }

  /** Challenges nobody. Anyone may then register, and reach the upstream or a registered phone. */
  public ProxyBuilder withoutAuthentication(String realm) {
    this.openRealm = realm;
    return this;
  }

  /** Sets the key of dialog and Path tokens. The default is random, and so lasts for one run. */
  public ProxyBuilder tokenKey(byte[] key) {
    this.tokenKey = key.clone();
    return this;
  }

  /** Keeps registrations in this file across restarts. By default they are only in memory. */
  public ProxyBuilder bindingsFile(Path file) {
    this.bindingsFile = file;
    return this;
  }

  /** Shares registrations with other proxies. Call it after {@link #listen}, as it may add one. */
  public ProxyBuilder cluster(ClusterSettings settings) {
    this.cluster = settings;
    if (settings.listener() != null && !listeners.contains(settings.listener())) {
      listeners.add(settings.listener());
    }
    return this;
  }

  /** Appends registrations, refusals and calls to this file, as JSON lines. */
  public ProxyBuilder events(Path file) {
    this.eventsFile = file;
    return this;
  }

  /** Sets for how long a call is remembered that neither ends nor is refreshed. */
  public ProxyBuilder longestCall(Duration time) {
    require(
        time.toSeconds() >= 1 && time.toDays() < 30, "--longest-call is from 1 s to under 30 days");
    this.longestCall = time;
    return this;
  }

  /** Sets what tells the console that the proxy has finished starting. */
  public ProxyBuilder startedWhen(BooleanSupplier condition) {
    this.started = condition;
    return this;
  }

  /** Has the console show when a certificate expires, in Unix milliseconds. */
  public ProxyBuilder certificate(String use, LongSupplier expiry) {
    certificates.put(use, expiry);
    return this;
  }

  /** Has the console show this sentence for as long as there is one. It must not block. */
  public ProxyBuilder problem(Supplier<Optional<String>> check) {
    problems.add(check);
    return this;
  }

  /** Sets how many workers handle messages. The default is one for each core. */
  public ProxyBuilder threads(int count) {
    require(count >= 1 && count <= 256, "--threads is from 1 to 256");
    this.threads = count;
    return this;
  }

  /** Sets how often a thread reads under steady traffic. Zero, the default, is at every arrival. */
  public ProxyBuilder batchInterval(Duration interval) {
    require(
        !interval.isNegative() && interval.toMillis() <= 10, "--batch-micros is from 0 to 10000");
    this.batchInterval = interval;
    return this;
  }

  /** Sets whether to forward without transactions, and so with no forking. */
  public ProxyBuilder stateless(boolean stateless) {
    this.stateful = !stateless;
    return this;
  }

  /** Sets whether other domains may reach registered phones without authentication. */
  public ProxyBuilder allowInbound(boolean allowed) {
    this.allowsInbound = allowed;
    return this;
  }

  /** Sets what turns national digits into E.164 with no plus, in a realm that has no country. */
  public ProxyBuilder numberPlan(UnaryOperator<String> plan) {
    this.numberPlan = plan;
    return this;
  }

  /** Sets who must agree on security as in RFC 3329. By default those who ask to. */
  public ProxyBuilder securityAgreement(SecurityAgreement.Policy policy) {
    this.securityAgreement = policy;
    return this;
  }

  /** Sets the step between admission and forwarding. */
  public ProxyBuilder filter(RequestFilter filter) {
    this.filter = filter;
    return this;
  }

  public ProxyBuilder tls(TlsFiles files) {
    this.tls = files;
    return this;
  }

  /** Sets the sites whose pages may open a WebSocket. By default all may. */
  public ProxyBuilder webSocketOrigins(List<String> allowed) {
    this.origins = new Origins(allowed);
    return this;
  }

  public ProxyBuilder limits(Limits limits) {
    this.limits = limits;
    return this;
  }

  public ProxyBuilder timers(Timers timers) {
    this.timers = timers;
    return this;
  }

  public ProxyBuilder probeInterval(Duration interval) {
    this.probeInterval = atLeast100Millis("--probe-interval", interval);
    return this;
  }

  public ProxyBuilder keepAliveInterval(Duration interval) {
    this.keepAliveInterval = atLeast100Millis("--keep-alive", interval);
    return this;
  }

  public ProxyBuilder metrics(MeterRegistry registry) {
    this.metrics = registry;
    return this;
  }

  /** Sets the responses after which a stateful proxy tries the next hop. The default is 503. */
  public ProxyBuilder failoverOn(Collection<Integer> statuses) {
    require(
        statuses.stream().allMatch(s -> s >= 400 && s < 600 && s != 401 && s != 407),
        "--failover-on takes statuses from 400 to 599, but not the challenges 401 and 407");
    this.failoverStatuses = Set.copyOf(statuses);
    return this;
  }

  /** Adds a DNS server for the peers' names. With none, the system's are asked. */
  public ProxyBuilder dnsServer(InetSocketAddress server) {
    dnsServers.add(server);
    return this;
  }

  /** Stands in for the system's resolver, for tests. */
  public ProxyBuilder dns(NameServers.SystemResolver dns) {
    this.dns = dns;
    return this;
  }

  /**
   * Starts the proxy, which serves once this returns.
   *
   * @throws IllegalArgumentException if the settings are incomplete or contradict each other
   * @throws IOException if a port or a file cannot be used
   */
  public SipProxy start() throws IOException {
    require(
        Stream.of(authentication, authenticator, openRealm).filter(Objects::nonNull).count() == 1,
        "Choose one of authentication(), authenticator() and withoutAuthentication()");
    requireConsistent();
    if (eventsFile != null) {
      Events.check(eventsFile);
    }
    return SipProxy.start(this);
  }

  /**
   * Fails where {@link #start} would, but for authentication and ports in use. It changes nothing.
   */
  public void check() throws IOException {
    requireConsistent();
    var peers = new Peers(routes, realmRoutes, new TrustList(trusted));
    ListenerPlan.open(listeners, advertised, peers, ListenerPlan.Binder.PRETEND);
    domains.forEach(host -> Realm.requireName(host, "domain"));
    if (tls != null) {
      Transports.check(tls);
    }
    if (eventsFile != null) {
      Events.check(eventsFile);
    }
  }

  private void requireConsistent() {
    require(!listeners.isEmpty(), "Give at least one --listen");
    require(
        tls != null || listeners.stream().noneMatch(at -> at.transport().isSecure()),
        "A wss:// or tls:// listener needs --tls-cert and --tls-key");
    requireFit(trusted, routes);
  }

  /** Fails unless these settings can have that trust and those routes. */
  void requireFit(List<String> trust, Routes general) {
    require(
        !new TrustList(trust).hasNames() || (tls != null && tls.authorities() != null),
        "--trust NAME is proved by a TLS client certificate, so it needs --tls-ca");
    require(
        !allowsInbound || general.upstreams().isEmpty(),
        "--allow-inbound reaches only phones that register here, so it excludes --upstream");
    require(
        cluster == null || general.upstreams().isEmpty(),
        "--location shares the phones that register here, so it excludes --upstream");
  }

  private static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new IllegalArgumentException(otherwise);
    }
  }

  private static Duration atLeast100Millis(String option, Duration interval) {
    require(interval.toMillis() >= 100, option + " must be positive");
    return interval;
  }

  private static Endpoint peer(String option, String text) {
    Endpoint endpoint = endpoint(option, text, Endpoint::parsePeer);
    require(
        !endpoint.transport().isWebSocket(),
        option + " " + text + ": WebSocket is only for --listen");
    require(endpoint.port() != 0, option + " " + text + " needs a port other than 0");
    return endpoint;
  }

  private static Endpoint endpoint(String option, String text, Function<String, Endpoint> parser) {
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(option + " " + text + ": " + e.getMessage(), e);
    }
  }
}
