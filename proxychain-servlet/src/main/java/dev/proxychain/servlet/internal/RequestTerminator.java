package dev.proxychain.servlet.internal;

import dev.proxychain.Verdict;
import dev.proxychain.internal.log.Causes;
import dev.proxychain.internal.log.RepeatedFailures;
import java.io.IOException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import javax.servlet.ServletException;
import javax.servlet.sip.SipApplicationSession;
import javax.servlet.sip.SipServletRequest;
import javax.servlet.sip.SipServletResponse;
import javax.servlet.sip.SipSession;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Ends requests so that the container neither forwards them nor keeps their sessions. */
public final class RequestTerminator implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(RequestTerminator.class);

  // Time for an ACK after two retransmissions. One that finds no session is logged as an error.
  private static final int ACK_SECONDS = 2;
  private static final int MAX_AWAITING_ACK = 10_000;

  // After close the application is going, and its sessions with it.
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, Threads.factory(), new ThreadPoolExecutor.DiscardPolicy());
  private final RepeatedFailures failures = new RepeatedFailures();

  /** Returns whether the container might forward this request as soon as the servlet returns. */
  static boolean mayBeProxied(SipServletRequest request) throws ServletException {
    try {
      return !request.isInitial() && request.getProxy(false) != null;
    } catch (IllegalStateException cannotTell) {
      return true;
    }
  }

  public void reject(SipServletRequest request, Verdict.Rejection rejection)
      throws ServletException, IOException {
    if (rejection instanceof Verdict.Unavailable unavailable) {
      Throwable cause = unavailable.cause();
      if (cause != null && failures.isWorthLogging(cause)) {
        log.warn("Requests get 503, since they cannot be checked: {}", Causes.describe(cause));
      }
      log.debug("A request could not be checked, and gets 503", cause);
    }
    // Read first: sending may end the session.
    SipSession session = request.getSession();
    SipApplicationSession application = session.getApplicationSession();
    boolean initial = request.isInitial();
    boolean proxiedPrack = request.getMethod().equalsIgnoreCase("PRACK") && mayBeProxied(request);

    SipServletResponse response = request.createResponse(rejection.status(), rejection.reason());
    rejection.headers().forEach(header -> Headers.append(response, header.name(), header.value()));
    response.send();

    if (initial && request.getMethod().equals("INVITE")) {
      discardAfterAck(session, application);
    } else if (initial) {
      discard(session, application);
    } else if (proxiedPrack) {
      // RestComm forwards an early dialog's PRACK even after a response, unless the servlet throws.
      throw new ServletException("A PRACK got " + rejection.status() + ", and is not forwarded");
    }
  }

  void discardAfterAck(SipSession session, SipApplicationSession application) {
    if (timer.getQueue().size() < MAX_AWAITING_ACK) {
      var unused =
          timer.schedule(() -> discard(session, application), ACK_SECONDS, TimeUnit.SECONDS);
    } else {
      discard(session, application);
    }
  }

  private static void discard(SipSession session, SipApplicationSession application) {
    try {
      if (session.isValid()) {
        session.invalidate();
      }
      // A session key or a Join header can lead a stranger to an application session in use.
      if (application.isValid()
          && !application.getSessions().hasNext()
          && !application.getAttributeNames().hasNext()
          && application.getTimers().isEmpty()) {
        application.invalidate();
      }
    } catch (IllegalStateException e) {
      log.debug("The container ended the session first", e);
    }
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }
}
