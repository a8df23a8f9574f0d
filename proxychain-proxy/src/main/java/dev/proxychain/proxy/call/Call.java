package dev.proxychain.proxy.call;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.proxychain.internal.directory.CallLimits;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.Syntax;
import dev.proxychain.internal.support.CallReport;
import dev.proxychain.proxy.locate.EmergencyNumbers;
import dev.proxychain.proxy.locate.Target;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.message.SipResponse;
import dev.proxychain.proxy.report.Event;
import dev.proxychain.proxy.report.Texts;
import dev.proxychain.proxy.routing.Admission;
import dev.proxychain.proxy.transaction.TimerWheel;
import dev.proxychain.proxy.transport.Flow;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One call, from its INVITE to its end. Its timer forgets it if it vanishes. Only its worker uses
 * it, but for {@link #reportFor} and {@link #endSoon}.
 */
final class Call extends TimerWheel.Timer implements CallWatcher {
  private static final int OWN_BYTES = 512;

  /** What has ended a call. */
  enum Ending {
    FAILED,
    CALLER,
    CALLEE,
    OPERATOR,
    ACCOUNT_DISABLED,
    SESSION_TIMER,
    LONGEST_CALL,
    TABLE_FULL;

    String label() {
      return Syntax.lowerCase(name());
    }
  }

  final String callId;
  final String caller;
  private final String to;
  private final String from;
  private final Flow source;
  private final int party;
  private final boolean limited;
  private final boolean listedEmergency;
  private final Calls calls;
  private final long startedMillis = System.currentTimeMillis();

  private String callee = "";
  private volatile @Nullable Flow nextHop;
  private volatile long answeredMillis;
  // By the wheel's clock, which never steps.
  private long answeredAt;
  private long sessionMillis;
  private long charged;
  private boolean listed;
  private @Nullable Runnable cancel;
  private @Nullable Ending cancelledFor;
  @Nullable Dialog dialog;

  /** Takes whether its caller has a limit, which a call that is not tracked would escape. */
  Call(Calls calls, SipRequest invite, Admission admission, boolean limited)
      throws MalformedException {
    this.calls = calls;
    this.callId = invite.callId();
    this.caller = admission.account();
    this.from = Texts.uri(invite.from().uri());
    this.to = Texts.uri(invite.requestUri());
    this.source = admission.sender().reply();
    this.party = admission.party();
    this.limited = limited;
    this.listedEmergency = calls.listedEmergencies.test(invite, admission);
  }

  private Call(Call first) {
    this.calls = first.calls;
    this.callId = first.callId;
    this.caller = first.caller;
    this.from = first.from;
    this.to = first.to;
    this.source = first.source;
    this.party = first.party;
    this.limited = first.limited;
    this.listedEmergency = first.listedEmergency;
  }

  /** Enters the table, unless its caller already has this many calls. */
  boolean list(int maxCalls) {
    listed = calls.table.add(this, maxCalls);
    if (listed) {
      charge(OWN_BYTES + (long) callId.length() + from.length() + to.length());
    }
    return listed;
  }

  boolean isEmergency() {
    return listedEmergency || EmergencyNumbers.isDialled(to, calls.realms, caller);
  }

  void unlist() {
    if (listed) {
      setCallee("");
      listed = false;
      calls.table.remove(this);
      charge(-charged);
    }
  }

  private void charge(long bytes) {
    charged += bytes;
    calls.table.charge(party, bytes);
  }

  private void setCallee(String account) {
    if (listed) {
      calls.table.changeCallee(this, callee, account);
    }
    callee = account;
  }

  void begin(Target first) {
    setCallee(calls.calleeAt(first));
    calls.table.started.increment();
    calls.minutes.countCall();
    if (calls.events.areWanted()) {
      calls.events.add(event("call_started", first.flow()));
    }
  }

  @Override
  public void onStart(Runnable cancel) {
    this.cancel = cancel;
  }

  @Override
  public void onFailure(int status, Flow last) {
    cancel = null;
    if (calls.events.areWanted()) {
      calls.events.add(
          event("call_ended", last)
              .with("status", status)
              .with("duration", 0)
              .with("cause", requireNonNullElse(cancelledFor, Ending.FAILED).label()));
    }
    unlist();
  }

  @Override
  public void onSuccess(SipResponse ok, SipRequest sent, Target target) {
    if (cancel == null) {
      // Another fork's answer, or one that crossed a CANCEL, is a call too, whatever the limit.
      var another = new Call(this);
      another.cancelledFor = cancelledFor;
      another.list(CallLimits.UNLIMITED);
      another.answer(ok, sent, target);
    } else {
      cancel = null;
      answer(ok, sent, target);
    }
  }

  private void answer(SipResponse ok, SipRequest sent, Target target) {
    setCallee(calls.calleeAt(target));
    nextHop = target.flow();
    answeredMillis = System.currentTimeMillis();
    answeredAt = calls.wheel.nowMillis();
    calls.table.countAnswer();
    if (calls.events.areWanted()) {
      calls.events.add(event("call_answered", target.flow()).with("status", ok.status()));
    }
    dialog = new Dialog(sent, ok, source, target.flow());
    if (cancelledFor != null) {
      hangUp(cancelledFor);
    } else if (listed && calls.table.hasRoom(party) && calls.remember(this)) {
      charge(dialog.heapBytes());
      refresh(ok, true);
    } else if (limited && !isEmergency()) {
      hangUp(Ending.TABLE_FULL);
    } else if (listed) {
      calls.table.untracked.increment();
      unlist();
    }
  }

  /**
   * Takes the 2xx of an INVITE or an UPDATE (RFC 4028 section 8.2). A caller cannot shorten the
   * interval by itself, and so have its call forgotten.
   */
  void refresh(SipResponse ok, boolean fromCallee) {
    if (listed) {
      long asked = SECONDS.toMillis(sessionSeconds(ok));
      sessionMillis =
          fromCallee || asked == 0
              ? asked
              : sessionMillis == 0 ? 0 : Math.max(asked, sessionMillis);
      calls.wheel.start(
          this,
          sessionMillis == 0 ? calls.longestMillis : Math.min(sessionMillis, calls.longestMillis));
    }
  }

  private static int sessionSeconds(SipResponse ok) {
    List<String> values = ok.headers("Session-Expires");
    String seconds = values.isEmpty() ? "" : values.get(0).split(";", 2)[0].strip();
    return !seconds.isEmpty()
            && seconds.length() < 10
            && seconds.chars().allMatch(c -> Syntax.isDigit((char) c))
        ? Integer.parseInt(seconds)
        : 0;
  }

  /** It sends no BYE, since the call may be alive (RFC 4028 section 8.3). */
  @Override
  protected void fire() {
    boolean bySession = sessionMillis != 0 && sessionMillis <= calls.longestMillis;
    end(bySession ? Ending.SESSION_TIMER : Ending.LONGEST_CALL, calls.wheel.nowMillis());
  }

  /** A caller's BYE that fails may have been spoiled on purpose, so the callee gets a sound one. */
  void onFailedBye(long at) {
    if (listed && limited) {
      calls.sendBye(requireNonNull(dialog), dialog.callee);
    }
    end(Ending.CALLER, at);
  }

  /** Has its worker end it. Any thread may call this. */
  void endSoon(Ending why) {
    calls.worker.execute(
        () -> {
          if (cancel != null) {
            cancelledFor = why;
            cancel.run();
          } else if (listed) {
            hangUp(why);
          }
        });
  }

  private void hangUp(Ending why) {
    Dialog sides = requireNonNull(dialog);
    calls.sendBye(sides, sides.callee);
    calls.sendBye(sides, sides.caller);
    end(why, calls.wheel.nowMillis());
  }

  /** Ends an answered call, as of this time on the wheel's clock. */
  void end(Ending why, long at) {
    if (!listed) {
      return;
    }
    if (calls.events.areWanted()) {
      calls.events.add(
          event("call_ended", nextHop)
              .with("status", 200)
              .with("duration", BigDecimal.valueOf(at - answeredAt, 3))
              .with("cause", why.label()));
    }
    stopTimer();
    calls.forget(this);
    unlist();
  }

  /** A call from outside is the callee's. */
  private Event event(String name, @Nullable Flow hop) {
    return new Event(name, caller.isEmpty() ? callee : caller, party)
        .with(
            "direction", !caller.isEmpty() ? "outgoing" : callee.isEmpty() ? "transit" : "incoming")
        .with("source", source)
        .with("callId", callId)
        .with("from", from)
        .with("to", to)
        .with("nextHop", hop);
  }

  CallReport reportFor(String accountId) {
    return new CallReport(
        Texts.clip(callId),
        accountId.equals(caller),
        from,
        to,
        source.toString(),
        Objects.toString(nextHop, ""),
        startedMillis,
        answeredMillis);
  }
}
