package dev.proxychain.proxy.jain;

import static java.util.Objects.requireNonNull;

import dev.proxychain.proxy.locate.Target;
import dev.proxychain.proxy.routing.RoutingDecision;
import gov.nist.javax.sip.message.SIPResponse;
import java.time.Duration;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** A request on its way to one target: its client transaction, its CANCEL and its timers. */
final class Branch implements ClientLeg.Observer {
  // 64 T1: what RFC 3261 section 9.1 allows a cancelled INVITE.
  private static final Duration WAIT_AFTER_CANCEL = Duration.ofSeconds(32);
  private static final RoutingDecision.Reply TIMEOUT =
      new RoutingDecision.Reply(408, "Request Timeout");

  private final Relay relay;
  private final ResponseContext context;
  private final Target target;
  private final boolean invite;
  private final boolean resent;
  private @Nullable ClientLeg leg;
  private @Nullable Future<?> timer;
  private boolean heardFrom;
  private boolean cancelled;
  private boolean passedOver;
  private boolean finished;

  Branch(Relay relay, ResponseContext context, Target target, boolean invite, boolean resent) {
    this.relay = relay;
    this.context = context;
    this.target = target;
    this.invite = invite;
    this.resent = resent;
  }

  Target target() {
    return target;
  }

  boolean isResent() {
    return resent;
  }

  boolean isHeardFrom() {
    return heardFrom;
  }

  /** Returns whether the request's outcome still waits for this branch. */
  boolean isAwaited() {
    return !finished && !passedOver;
  }

  /** Sends the request. If {@code hasSuccessor}, silence makes it give way to the next target. */
  void start(ProxiedRequest request, boolean hasSuccessor) {
    leg = relay.stack().openClient(request, target.flow(), this);
    if (hasSuccessor) {
      restartTimer(relay.timers().failover(), this::passOver);
    }
  }

  /**
   * A CANCEL must not overtake its INVITE, so it waits for a provisional response. The caller does
   * not wait for that, since a silent target may never give one.
   */
  void cancel() {
    if (invite && !finished && !cancelled) {
      cancelled = true;
      if (heardFrom) {
        sendCancel();
      } else {
        passedOver = true;
      }
    }
  }

  @Override
  public void onResponse(SIPResponse response) {
    int status = response.getStatusCode();
    if (status < 200) {
      onProvisional(response);
    } else if (status < 300) {
      finish();
      context.onSuccess(response);
    } else {
      failWith(() -> context.onFailure(this, response));
    }
  }

  private void onProvisional(SIPResponse response) {
    boolean first = !heardFrom;
    boolean trying = response.getStatusCode() == 100;
    heardFrom = true;
    if (cancelled) {
      if (first) {
        sendCancel();
      }
    } else if (!invite) {
      stopTimer();
    } else if (first || !trying) {
      restartTimer(relay.timers().ringing(), this::onTimerC);
    }
    if (!trying && !passedOver) {
      context.onProvisional(response);
    }
  }

  @Override
  public void onTimeout() {
    failWith(() -> context.onFailure(this, TIMEOUT));
  }

  @Override
  public void onTransportFailure() {
    failWith(() -> context.onUnreachable(this));
  }

  /** RFC 3261 section 16.8. */
  private void onTimerC() {
    passOver(() -> context.onRingingTimeout(TIMEOUT));
  }

  private void passOver() {
    passOver(() -> context.onFailure(this, TIMEOUT));
  }

  // The transaction stays, to cancel a peer that was only slow, and to relay its 2xx.
  private void passOver(Runnable report) {
    cancel();
    passedOver = true;
    report.run();
  }

  private void sendCancel() {
    ClientLeg sent = requireNonNull(leg);
    sent.cancel();
    restartTimer(
        WAIT_AFTER_CANCEL,
        () -> {
          sent.abandon();
          onTimeout();
        });
  }

  private void failWith(Runnable report) {
    boolean awaited = isAwaited();
    finish();
    if (awaited) {
      report.run();
    }
  }

  private void finish() {
    finished = true;
    stopTimer();
  }

  private void restartTimer(Duration delay, Runnable action) {
    stopTimer();
    timer = relay.thread().after(delay, action);
  }

  private void stopTimer() {
    if (timer != null) {
      timer.cancel(false);
    }
  }
}
