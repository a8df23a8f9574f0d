package dev.proxychain.proxy.call;

import static java.util.Objects.requireNonNull;

import dev.proxychain.AuthenticatedUser;
import dev.proxychain.internal.credential.CachedAccount;
import dev.proxychain.internal.credential.Internals;
import dev.proxychain.internal.directory.CallLimits;
import dev.proxychain.internal.directory.Realms;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.proxy.locate.Members;
import dev.proxychain.proxy.locate.Target;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.reason.Reason;
import dev.proxychain.proxy.report.Events;
import dev.proxychain.proxy.report.Minutes;
import dev.proxychain.proxy.report.Reports;
import dev.proxychain.proxy.routing.Admission;
import dev.proxychain.proxy.routing.ProxyConfig;
import dev.proxychain.proxy.routing.RoutingDecision;
import dev.proxychain.proxy.transaction.TimerWheel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One worker's calls: which request begins one, and which belongs to one. Only it calls this. */
public final class Calls {
  private static final Logger log = LoggerFactory.getLogger(Calls.class);

  // Legs and forks share a Call-ID. Its sender chooses it, and a request looks at all of them.
  private static final int MAX_WITH_ONE_CALL_ID = 16;

  private static final CallLimits NO_LIMITS = CallLimits.NONE.withDefaults(CallLimits.NONE);
  private static final RoutingDecision.Reply MAX_CALLS =
      RoutingDecision.Reply.refusal(Reason.MAX_CALLS, 403, "Too Many Calls");
  private static final RoutingDecision.Reply CALLS_PER_MINUTE =
      RoutingDecision.Reply.refusal(Reason.CALLS_PER_MINUTE, 403, "Too Many Calls A Minute");
  private static final RoutingDecision.Reply TABLE_FULL =
      RoutingDecision.Reply.unavailable(Reason.OVERLOADED, Duration.ofMinutes(1));

  final CallTable table;
  final Events events;
  final Minutes minutes;
  final Executor worker;
  final TimerWheel wheel;
  final long longestMillis;
  final Realms realms;
  final BiPredicate<SipRequest, Admission> listedEmergencies;
  private final Members members;
  private final Consumer<Dialog.Bye> byes;
  private final Map<String, List<Call>> answered = new HashMap<>();
  private @Nullable RecentInvites counted;

  /**
   * Starts with no calls.
   *
   * @param longest how long a call with no session timer is remembered
   * @param listedEmergencies tells emergency calls by the operator's own numbers
   * @param byes sends our own BYEs
   */
  public Calls(
      CallTable table,
      Reports reports,
      ProxyConfig config,
      Executor worker,
      TimerWheel wheel,
      Duration longest,
      BiPredicate<SipRequest, Admission> listedEmergencies,
      Consumer<Dialog.Bye> byes) {
    this.table = table;
    this.events = reports.events;
    this.minutes = reports.minutes;
    this.realms = config.realms();
    this.members = config.peers().members();
    this.worker = worker;
    this.wheel = wheel;
    this.longestMillis = longest.toMillis();
    this.listedEmergencies = listedEmergencies;
    this.byes = byes;
  }

  /** Takes each request that a stateful proxy is about to forward. */
  public CallDecision track(SipRequest request, Admission admission) throws MalformedException {
    if (admission.isSpiral() || request.followsInvite()) {
      return CallWatcher.NONE;
    }
    if (request.hasToTag()) {
      for (Call call : answered.getOrDefault(request.callId(), List.of())) {
        Dialog.Side sender = requireNonNull(call.dialog).senderOf(request, admission);
        if (sender != null) {
          return InDialog.watcherOf(call, sender, request, wheel.nowMillis());
        }
      }
    }
    if (beginsCall(request, admission)) {
      return begin(request, admission, true);
    }
    return request.is("BYE") && admission.dialog() != null && events.areWanted()
        ? InDialog.ofUnknownBye(request, admission, events)
        : CallWatcher.NONE;
  }

  /** Takes each request that a stateless proxy is about to forward. It never sees a call end. */
  public CallDecision count(SipRequest request, Admission admission, long transactionId)
      throws MalformedException {
    if (!beginsCall(request, admission)) {
      return CallWatcher.NONE;
    }
    if (counted == null) {
      counted = new RecentInvites();
    }
    if (hasCounted(request, transactionId)) {
      return CallWatcher.NONE;
    }
    CallDecision decision = begin(request, admission, false);
    if (decision instanceof CallWatcher) {
      counted.add(keyOf(request, transactionId), wheel.nowMillis());
    }
    return decision;
  }

  /** Returns whether a stateless proxy has lately forwarded this INVITE. */
  public boolean hasCounted(SipRequest request, long transactionId) {
    return counted != null && counted.contains(keyOf(request, transactionId), wheel.nowMillis());
  }

  private static long keyOf(SipRequest invite, long transactionId) {
    return transactionId + invite.requestUri().hashCode();
  }

  /** One with a To tag and no token counts too, since a next hop may take it for a new call. */
  private static boolean beginsCall(SipRequest request, Admission admission) {
    return request.is("INVITE") && admission.dialog() == null && !admission.isSpiral();
  }

  private CallDecision begin(SipRequest invite, Admission admission, boolean stateful)
      throws MalformedException {
    CallLimits limits = limitsOf(admission);
    var call = new Call(this, invite, admission, limits.maxCalls() != CallLimits.UNLIMITED);
    RoutingDecision.Reply refusal =
        stateful
            ? list(call, admission.party(), limits.maxCalls())
            : checkStatelessly(limits.maxCalls());
    if (refusal == null
        && limits.callsPerMinute() != CallLimits.UNLIMITED
        && !table.rates.tryCount(call.caller, limits.callsPerMinute(), wheel.nowMillis())) {
      refusal = CALLS_PER_MINUTE;
    }
    if (refusal != null) {
      call.unlist();
      if (!call.isEmergency()) {
        return new CallDecision.Refused(refusal);
      } else if (stateful) {
        list(call, admission.party(), CallLimits.UNLIMITED);
      }
    }
    call.begin(admission.targets().get(0));
    return call;
  }

  /** With the table full, a call goes on untracked, unless it would escape a limit that way. */
  private RoutingDecision.@Nullable Reply list(Call call, int party, int maxCalls) {
    if (table.hasRoom(party)) {
      return call.list(maxCalls) ? null : MAX_CALLS;
    } else if (maxCalls != CallLimits.UNLIMITED) {
      return TABLE_FULL;
    }
    table.untracked.increment();
    return null;
  }

  private RoutingDecision.@Nullable Reply checkStatelessly(int maxCalls) {
    if (maxCalls != 0 && maxCalls != CallLimits.UNLIMITED) {
      table.warnOfStatelessLimit();
    }
    return maxCalls == 0 ? MAX_CALLS : null;
  }

  private CallLimits limitsOf(Admission admission) {
    AuthenticatedUser user = admission.user();
    if (user == null) {
      return NO_LIMITS;
    }
    CachedAccount account = Internals.get().accountOf(user);
    return realms.limitsOf(account.accountId(), account.profile());
  }

  /** A phone at another proxy of the cluster has its call listed there, and so ended only once. */
  String calleeAt(Target target) {
    return members.at(target.flow()) == null ? target.owner().account() : "";
  }

  /** Returns false if too many have its Call-ID. */
  boolean remember(Call call) {
    List<Call> same = answered.computeIfAbsent(call.callId, first -> new ArrayList<>(1));
    return same.size() < MAX_WITH_ONE_CALL_ID && same.add(call);
  }

  void forget(Call call) {
    List<Call> same = answered.get(call.callId);
    if (same != null && same.remove(call) && same.isEmpty()) {
      answered.remove(call.callId);
    }
  }

  void sendBye(Dialog dialog, Dialog.Side to) {
    try {
      byes.accept(dialog.byeTo(to));
    } catch (MalformedException e) {
      // That side wrote its own Contact or Record-Route wrong. The other still gets its BYE.
      log.debug("A call's end cannot be sent: {}", e.problem());
    }
  }
}
