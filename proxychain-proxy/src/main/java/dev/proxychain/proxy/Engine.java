package dev.proxychain.proxy;

import static java.util.Objects.requireNonNull;

import dev.proxychain.Authenticator;
import dev.proxychain.internal.credential.CredentialSupply;
import dev.proxychain.internal.credential.Internals;
import dev.proxychain.internal.directory.Realms;
import dev.proxychain.internal.support.SupportDesk;
import dev.proxychain.proxy.call.CallTable;
import dev.proxychain.proxy.call.Calls;
import dev.proxychain.proxy.forward.Byes;
import dev.proxychain.proxy.forward.Failover;
import dev.proxychain.proxy.forward.FilterRunner;
import dev.proxychain.proxy.forward.Forwarder;
import dev.proxychain.proxy.forward.LargeRequests;
import dev.proxychain.proxy.forward.Replies;
import dev.proxychain.proxy.forward.Rewriter;
import dev.proxychain.proxy.forward.StatefulForwarder;
import dev.proxychain.proxy.forward.StatelessForwarder;
import dev.proxychain.proxy.locate.Connectable;
import dev.proxychain.proxy.locate.NationalNumbers;
import dev.proxychain.proxy.locate.Owners;
import dev.proxychain.proxy.locate.Peers;
import dev.proxychain.proxy.locate.Probes;
import dev.proxychain.proxy.locate.Trunks;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.message.SipResponse;
import dev.proxychain.proxy.registrar.Bindings;
import dev.proxychain.proxy.registrar.Locations;
import dev.proxychain.proxy.registrar.Registrar;
import dev.proxychain.proxy.registrar.RegistrationReports;
import dev.proxychain.proxy.report.BackgroundLog;
import dev.proxychain.proxy.report.Reports;
import dev.proxychain.proxy.routing.ProxyConfig;
import dev.proxychain.proxy.routing.Router;
import dev.proxychain.proxy.token.Tokens;
import dev.proxychain.proxy.transaction.TimerWheel;
import dev.proxychain.proxy.transaction.TransactionBudget;
import dev.proxychain.proxy.transaction.TransactionLayer;
import dev.proxychain.proxy.transport.Listeners;
import dev.proxychain.proxy.transport.Packet;
import dev.proxychain.proxy.transport.Transports;
import dev.proxychain.proxy.transport.Worker;
import dev.proxychain.proxy.transport.Workers;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parts that handle messages. All workers share these, and each has pipelines of its own. */
final class Engine {
  final ProxyConfig config;
  final Transports transports;
  final Connectable connectable;
  final Tokens tokens;
  final Owners owners;
  final Registrar registrar;
  final Router router;
  final Rewriter rewriter;
  final Replies replies;
  final Probes probes;
  final TransactionBudget budget;
  final Reports reports;
  final RegistrationReports registrations;
  final CallTable calls;
  final SupportDesk desk;
  volatile boolean draining;
  private final LargeRequests largeRequests;
  private final ProxyBuilder settings;
  private final List<RequestPipeline> pipelines = new CopyOnWriteArrayList<>();

  Engine(
      ProxyBuilder settings,
      Listeners listeners,
      Peers peers,
      Connectable connectable,
      Transports transports,
      Bindings bindings) {
    List<String> hosts =
        Stream.concat(settings.domains.stream(), listeners.hosts().stream()).toList();
    var log = new BackgroundLog(settings.metrics);
    Authenticator authenticator = authenticator(settings, hosts, log);
    Realms realms =
        authenticator == null
            ? Realms.only(requireNonNull(settings.openRealm), hosts)
            : Internals.get().realmsOf(authenticator).withHosts(hosts);
    this.settings = settings;
    this.config = new ProxyConfig(realms, listeners, peers, settings.allowsInbound);
    this.transports = transports;
    this.connectable = connectable;
    connectable.allow(new Trunks(realms.directory(), listeners));
    this.largeRequests = new LargeRequests(listeners, connectable::takesLargeRequests);
    this.tokens = Tokens.under(settings.tokenKey, listeners);
    this.owners = new Owners(authenticator, realms);
    this.registrar = new Registrar(config, bindings, owners, transports::keepOpen);
    this.registrations = new RegistrationReports(config, bindings, owners);
    this.reports = new Reports(realms, owners, log, settings.metrics);
    this.calls = new CallTable(settings.metrics);
    transports.observeWith(reports);
    var locations = new Locations(config, bindings, transports::isConnected);
    this.router =
        new Router(
            config,
            tokens,
            authenticator,
            owners,
            locations,
            transports::isConnected,
            settings.securityAgreement);
    this.rewriter = new Rewriter(config, tokens, authenticator);
    this.replies = new Replies(transports, peers, reports.refusals, settings.metrics);
    this.probes = new Probes(peers, transports);
    this.budget = new TransactionBudget(settings.limits);
    this.desk = new ProxyDesk(this, settings, bindings);
    if (authenticator != null) {
      CredentialSupply source = Internals.get().sourceOf(authenticator);
      source.answerWith(registrations);
      source.answerWith(desk);
    }
  }

  private static @Nullable Authenticator authenticator(
      ProxyBuilder settings, List<String> hosts, BackgroundLog log) {
    return settings.authentication == null
        ? settings.authenticator
        : Internals.get()
            .forProxy(settings.authentication, new NationalNumbers(settings.numberPlan))
            .domains(hosts)
            .listener(new AuthenticationLog(log, settings.metrics))
            .build();
  }

  boolean hasWaitingRequests() {
    return pipelines.stream().anyMatch(RequestPipeline::hasWaitingRequests);
  }

  /** Has the workers handle messages from now on. */
  void runOn(Workers workers) {
    for (Worker worker : workers.all()) {
      var wheel = new TimerWheel(() -> System.nanoTime() / 1_000_000);
      if (settings.stateful) {
        workers.every(Duration.ofMillis(TimerWheel.TICK_MILLIS), worker, wheel::advance);
      }
      worker.deliverTo(pipelinesOf(worker, wheel));
    }
  }

  /** Returns what handles one worker's messages. */
  Consumer<Packet> pipelinesOf(Worker worker, TimerWheel wheel) {
    var filter = new FilterRunner(settings.filter, worker);
    var transactions = new TransactionLayer(transports, worker, wheel, settings.timers, budget);
    var own =
        new Calls(
            calls,
            reports,
            config,
            worker,
            wheel,
            settings.longestCall,
            filter::mustPass,
            new Byes(router, transactions)::send);
    var stateless = new StatelessForwarder(rewriter, transports, replies, largeRequests, own);
    Forwarder forwarder = stateless;
    if (settings.stateful) {
      var failover = new Failover(settings.failoverStatuses, probes::onSilence);
      forwarder =
          new StatefulForwarder(
              transactions, rewriter, filter, replies, largeRequests, failover, stateless);
    }
    var requests = new RequestPipeline(this, worker, forwarder, filter, settings.metrics);
    var responses = new ResponsePipeline(this, forwarder, settings.metrics);
    pipelines.add(requests);
    return packet -> {
      reports.traces.onReceived(packet);
      if (packet.message() instanceof SipRequest request) {
        requests.receive(request, packet);
      } else {
        responses.receive((SipResponse) packet.message(), packet);
      }
    };
  }
}
