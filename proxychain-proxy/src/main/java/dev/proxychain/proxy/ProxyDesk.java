package dev.proxychain.proxy;

import dev.proxychain.internal.support.CallReport;
import dev.proxychain.internal.support.ProxyStatus;
import dev.proxychain.internal.support.RefusalReport;
import dev.proxychain.internal.support.SupportDesk;
import dev.proxychain.internal.support.TraceReport;
import dev.proxychain.proxy.locate.Peer;
import dev.proxychain.proxy.registrar.Bindings;
import dev.proxychain.proxy.report.Texts;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Answers a credential server's questions for the admin API. Thread-safe. */
final class ProxyDesk implements SupportDesk {
  private final long startedMillis = System.currentTimeMillis();
  private final Engine engine;
  private final ProxyBuilder settings;
  private final Bindings bindings;

  ProxyDesk(Engine engine, ProxyBuilder settings, Bindings bindings) {
    this.engine = engine;
    this.settings = settings;
    this.bindings = bindings;
  }

  @Override
  public ProxyStatus status() {
    return new ProxyStatus(
        state(),
        startedMillis,
        engine.config.listeners().all().stream().map(at -> at.endpoint().toString()).toList(),
        bindings.count(),
        settings.stateful ? engine.calls.count() : -1,
        problems(),
        certificates(),
        engine.reports.minutes.since(startedMillis));
  }

  private ProxyStatus.State state() {
    if (engine.draining) {
      return ProxyStatus.State.DRAINING;
    }
    return settings.started.getAsBoolean() ? ProxyStatus.State.READY : ProxyStatus.State.STARTING;
  }

  private List<String> problems() {
    List<String> problems = new ArrayList<>();
    engine.reports.events.problem().ifPresent(problems::add);
    settings.problems.forEach(check -> check.get().ifPresent(problems::add));
    for (Peer peer : engine.config.peers().all()) {
      if (peer.flows().stream().noneMatch(peer::isUp)) {
        problems.add("The next hop " + peer.endpoint() + " does not answer.");
      }
    }
    return problems.stream().limit(MAX_ITEMS).map(Texts::clip).toList();
  }

  private List<ProxyStatus.Certificate> certificates() {
    List<ProxyStatus.Certificate> all = new ArrayList<>();
    engine
        .transports
        .certificateExpiry()
        .ifPresent(expiry -> all.add(new ProxyStatus.Certificate("TLS", expiry.toEpochMilli())));
    settings.certificates.forEach(
        (use, expiry) -> all.add(new ProxyStatus.Certificate(use, expiry.getAsLong())));
    return all;
  }

  @Override
  public List<CallReport> calls(String accountId) {
    return engine.calls.list(accountId);
  }

  @Override
  public List<CallReport> endCalls(String accountId, @Nullable String callId) {
    return engine.calls.end(accountId, callId);
  }

  @Override
  public int dropDevice(String accountId, String contact) {
    return engine.registrations.drop(accountId, contact);
  }

  @Override
  public List<RefusalReport> refusals(String accountId) {
    return engine.reports.refusals.of(accountId);
  }

  @Override
  public boolean trace(String accountId, int seconds) {
    if (seconds > 0) {
      return engine.reports.traces.start(accountId, Math.min(seconds, MAX_TRACE_SECONDS));
    }
    engine.reports.traces.stop(accountId);
    return true;
  }

  @Override
  public TraceReport traced(String accountId) {
    return engine.reports.traces.of(accountId);
  }
}
