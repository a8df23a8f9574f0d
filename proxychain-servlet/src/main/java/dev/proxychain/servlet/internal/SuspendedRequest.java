package dev.proxychain.servlet.internal;

import dev.proxychain.Verdict;
import dev.proxychain.servlet.RequestHandler;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import javax.servlet.ServletException;
import javax.servlet.sip.SipApplicationSession;
import javax.servlet.sip.SipServletRequest;
import javax.servlet.sip.SipSession;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A request that goes on after the servlet has returned, when no container catches its errors. */
public final class SuspendedRequest {
  private static final Logger log = LoggerFactory.getLogger(SuspendedRequest.class);

  private static final Verdict.Rejection FAILED = new Verdict.Refused(500, "Server Internal Error");
  private static final Duration RETRY_AFTER = Duration.ofSeconds(5);

  private final SipServletRequest request;
  private final RequestTerminator terminator;
  // Read now, since a request that has ended may have lost them.
  private final SipSession session;
  private final SipApplicationSession application;
  private final boolean initial;

  public SuspendedRequest(SipServletRequest request, RequestTerminator terminator) {
    this.request = request;
    this.terminator = terminator;
    this.session = request.getSession();
    this.application = session.getApplicationSession();
    this.initial = request.isInitial();
  }

  /** Resumes on an executor, or answers 503 if that has no room. */
  public void resume(RequestHandler step, Executor executor) {
    try {
      executor.execute(() -> resume(step));
    } catch (RejectedExecutionException e) {
      resume(same -> terminator.reject(same, new Verdict.Unavailable(RETRY_AFTER, e)));
    }
  }

  /** Runs the step, unless a CANCEL came first: the container has then answered the request. */
  public void resume(RequestHandler step) {
    try {
      if (!hasEnded()) {
        step.handle(request);
      } else if (initial) {
        terminator.discardAfterAck(session, application);
      }
    } catch (ServletException | IOException | RuntimeException e) {
      fail(e);
    }
  }

  // RestComm forgets that a request is committed once its transaction is over.
  private boolean hasEnded() {
    try {
      return request.isCommitted()
          || (initial && session.getState() == SipSession.State.TERMINATED);
    } catch (IllegalStateException invalidated) {
      return true;
    }
  }

  private void fail(Exception cause) {
    if (hasEnded()) {
      log.warn("A {} request ended while it was being handled", request.getMethod(), cause);
      return;
    }
    try {
      terminator.reject(request, FAILED);
    } catch (ServletException | IOException | RuntimeException e) {
      cause.addSuppressed(e);
    }
    log.error("Handling a {} request failed", request.getMethod(), cause);
  }
}
