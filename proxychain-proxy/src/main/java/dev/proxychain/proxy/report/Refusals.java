package dev.proxychain.proxy.report;

import static java.util.Objects.requireNonNull;

import dev.proxychain.internal.directory.Realms;
import dev.proxychain.internal.log.Causes;
import dev.proxychain.internal.sip.AccountIds;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.Realm;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.internal.support.RefusalReport;
import dev.proxychain.internal.table.RateLimit;
import dev.proxychain.proxy.locate.Owners;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.reason.Reason;
import dev.proxychain.proxy.routing.RoutingDecision;
import dev.proxychain.proxy.transport.Flow;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells of each refusal in the metrics, the log and the events, and keeps the latest. Thread-safe.
 */
public final class Refusals {
  private static final Logger log = LoggerFactory.getLogger(Refusals.class);

  private static final int MAX_METHOD = 32;

  private final Map<Reason, Counter> counters = new EnumMap<>(Reason.class);
  private final RecentRefusals recent = new RecentRefusals();
  // For each reason, so that a scanner's lines leave room for the rare ones.
  private final RateLimit<Long> linesOfASource = new RateLimit<>(20, Duration.ofSeconds(1), 20_000);
  private final RateLimit<Reason> linesOfAll =
      new RateLimit<>(100, Duration.ofMillis(100), 4 * Reason.values().length);
  private final Realms realms;
  private final Owners owners;
  private final Events events;
  private final Minutes minutes;
  private final BackgroundLog lines;

  public Refusals(
      Realms realms,
      Owners owners,
      Events events,
      Minutes minutes,
      BackgroundLog lines,
      MeterRegistry metrics) {
    this.realms = realms;
    this.owners = owners;
    this.events = events;
    this.minutes = minutes;
    this.lines = lines;
    for (Reason reason : Reason.values()) {
      counters.put(reason, metrics.counter("proxychain.proxy.refusals", "reason", reason.label()));
    }
  }

  /** Takes an answer of ours that has a reason. */
  public void onRequest(SipRequest request, Flow source, RoutingDecision.Reply reply) {
    Reason reason = requireNonNull(reply.why());
    count(reason);
    boolean logged = mayLog(source, reason);
    if (reason == Reason.OVERLOADED && !logged && !events.areWanted()) {
      // Shedding must stay cheap.
      return;
    }
    String account = reply.account().isEmpty() ? claimedBy(request) : reply.account();
    String method = Texts.clip(request.method(), MAX_METHOD);
    String to = Texts.uri(request.requestUri());
    // Not for other names, or a scan would make us forget the real accounts.
    if (owners.isKnown(account)) {
      recent.add(account, source, reason, reply.status(), method, to);
    }
    if (events.areWanted()) {
      events.addRefusal(
          event(account, source, reason)
              .with("status", reply.status())
              .with("detail", reply.reason())
              .with("method", method)
              .with("callId", request.callId())
              .with("from", Texts.uri(addressIn(request, false)))
              .with("to", to));
    }
    if (logged) {
      lines.write(
          () ->
              log.info(
                  "Refused {} from {}{}: {} ({} {})",
                  method,
                  source,
                  account.isEmpty() ? "" : " for user " + describe(account),
                  reason.label(),
                  reply.status(),
                  Causes.oneLine(reply.reason())));
    }
  }

  /** Takes a connection that is closed before it has carried any SIP. */
  public void onConnection(Flow source, Reason reason, String detail) {
    count(reason);
    if (events.areWanted()) {
      events.addRefusal(event("", source, reason).with("detail", detail));
    }
    if (mayLog(source, reason)) {
      lines.write(
          () ->
              log.info(
                  "Refused a connection from {}: {} ({})",
                  source,
                  reason.label(),
                  Texts.clip(detail)));
    }
  }

  /** Returns an account's latest, newest first. */
  public List<RefusalReport> of(String accountId) {
    return recent.of(accountId);
  }

  private void count(Reason reason) {
    requireNonNull(counters.get(reason)).increment();
    minutes.countRefusal();
  }

  private static Event event(String account, Flow source, Reason reason) {
    return new Event("refused", account, source.party())
        .with("reason", reason.label())
        .with("source", source);
  }

  private boolean mayLog(Flow source, Reason reason) {
    long now = System.currentTimeMillis();
    long key = (long) source.party() << Integer.SIZE | Integer.toUnsignedLong(reason.hashCode());
    if (!log.isInfoEnabled()) {
      return false;
    } else if (linesOfASource.isExhausted(key, now) || linesOfAll.isExhausted(reason, now)) {
      lines.skip();
      return false;
    }
    linesOfASource.count(key, now);
    linesOfAll.count(reason, now);
    return true;
  }

  // Percent-escaped, so that a name holds no space and cannot forge a line.
  private String describe(String account) {
    return SipUri.escapeUser(AccountIds.nameOf(account)) + "@" + realms.of(account).name();
  }

  /** Returns the account that a request says it is from, if that is in one of our realms. */
  private String claimedBy(SipRequest request) {
    try {
      SipUri address = SipUri.parse(addressIn(request, request.is("REGISTER")));
      Realm realm = realms.at(address.host(), realms.defaultRealm());
      return realm == null || address.user().isEmpty()
          ? ""
          : realm.idOf(Texts.clip(address.user()));
    } catch (MalformedException e) {
      return "";
    }
  }

  private static String addressIn(SipRequest request, boolean to) {
    try {
      return (to ? request.to() : request.from()).uri();
    } catch (MalformedException e) {
      return "";
    }
  }
}
