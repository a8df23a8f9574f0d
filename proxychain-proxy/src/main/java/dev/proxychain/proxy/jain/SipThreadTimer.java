package dev.proxychain.proxy.jain;

import dev.proxychain.proxy.transport.Worker;
import gov.nist.javax.sip.SipStackImpl;
import gov.nist.javax.sip.stack.SIPStackTimerTask;
import gov.nist.javax.sip.stack.timers.SipTimer;
import java.time.Duration;
import java.util.Properties;
import java.util.concurrent.Future;

/** Runs JAIN-SIP's timers on the SIP thread, where they cannot race with messages. */
final class SipThreadTimer implements SipTimer {
  private final Worker thread;

  SipThreadTimer(Worker thread) {
    this.thread = thread;
  }

  @Override
  public boolean schedule(SIPStackTimerTask task, long delay) {
    task.setSipTimerTask(thread.after(Duration.ofMillis(delay), task::runTask));
    return true;
  }

  @Override
  public boolean scheduleWithFixedDelay(SIPStackTimerTask task, long delay, long period) {
    task.setSipTimerTask(
        thread.every(Duration.ofMillis(delay), Duration.ofMillis(period), task::runTask));
    return true;
  }

  @Override
  public boolean cancel(SIPStackTimerTask task) {
    task.cleanUpBeforeCancel();
    return task.getSipTimerTask() instanceof Future<?> scheduled && scheduled.cancel(false);
  }

  @Override
  public boolean isStarted() {
    return true;
  }

  /** Does nothing, and nor does {@link #stop}: the timers live and die with the thread. */
  @Override
  public void start(SipStackImpl stack, Properties properties) {}

  @Override
  public void stop() {}
}
