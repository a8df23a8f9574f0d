package dev.proxychain.servlet.internal;

import dev.proxychain.Arrival;
import dev.proxychain.AuthenticatedUser;
import dev.proxychain.Authenticator;
import dev.proxychain.Refusal;
import dev.proxychain.RefusalReason;
import dev.proxychain.Verdict;
import dev.proxychain.internal.credential.Internals;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.servlet.RequestHandler;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import javax.servlet.ServletException;
import javax.servlet.sip.SipServletRequest;
import javax.servlet.sip.SipSession;
import org.jspecify.annotations.Nullable;

/**
 * Takes each request to core, and carries out the verdict.
 *
 * @param executor goes on with a request after its fetch
 * @param inDialogWait how long a request that cannot be put off may wait for its fetch
 */
public record RequestGuard(
    Authenticator authenticator,
    Predicate<SipServletRequest> exempt,
    Executor executor,
    RequestTerminator terminator,
    Duration inDialogWait) {

  /** The request attribute that holds the authenticated user. */
  public static final String USER = "dev.proxychain.user";

  // The fetch goes on, so the credential is about to be there.
  private static final Verdict TRY_AGAIN = new Verdict.Unavailable(Duration.ofSeconds(1), null);

  private static final Verdict.Rejection NOT_A_PARTY = new Verdict.Refused(403, "Not Your Dialog");

  public void handle(SipServletRequest request, RequestHandler handler)
      throws ServletException, IOException {
    SipSession session = request.getSession();
    if (request.getMethod().equals("ACK") || request.getMethod().equals("CANCEL")) {
      // These cannot be challenged, so they are dropped if the session's first request was
      // withheld.
      if (Standing.of(session) != Standing.Plain.WITHHELD) {
        pass(request, handler);
      }
      return;
    }
    if (request.isInitial()) {
      Standing.Plain.WITHHELD.storeIn(session);
    }
    var view = new ServletRequestView(request);
    Verdict.Rejection defect = view.defect();
    if (defect != null) {
      Arrival arrival = Arrival.from(Sources.of(request));
      carryOut(
          request, Internals.get().refuseMalformed(authenticator, view, arrival, defect), handler);
      return;
    }
    Standing standing = Standing.of(session);
    if (needsNoCredentials(request, standing)) {
      if (request.isInitial()) {
        Standing.Plain.ADMITTED.storeIn(session);
      }
      pass(request, handler);
      return;
    }
    Arrival arrival = Arrival.from(Sources.of(request));
    if (standing != null && standing != Standing.Plain.WITHHELD) {
      arrival = arrival.inKnownDialog();
    }
    if (RequestTerminator.mayBeProxied(request)) {
      var inline = new InlineExecutor();
      CompletableFuture<Verdict> verdict = authenticator.authenticate(view, arrival, inline);
      inline.runUntilDone(verdict, inDialogWait);
      carryOut(request, verdict.getNow(TRY_AGAIN), handler);
      return;
    }
    CompletableFuture<Verdict> verdict = authenticator.authenticate(view, arrival, executor);
    if (verdict.isDone()) {
      carryOut(request, verdict.join(), handler);
    } else {
      var suspended = new SuspendedRequest(request, terminator);
      var unused =
          verdict.thenAccept(outcome -> suspended.resume(same -> carryOut(same, outcome, handler)));
    }
  }

  private boolean needsNoCredentials(SipServletRequest request, @Nullable Standing standing)
      throws ServletException {
    return !authenticator.covers(request.getMethod())
        || exempt.test(request)
        || (standing == Standing.Plain.TRUSTED && !request.getMethod().equalsIgnoreCase("REGISTER"))
        || (standing instanceof Standing.Call call
            && call.leadsOnlyToCaller(request)
            && isProxied(request));
  }

  /** Only a proxied dialog has a callee other than this application. */
  private static boolean isProxied(SipServletRequest request) throws ServletException {
    try {
      return request.getProxy(false) != null;
    } catch (IllegalStateException backToBack) {
      return false;
    }
  }

  private void carryOut(SipServletRequest request, Verdict verdict, RequestHandler handler)
      throws ServletException, IOException {
    if (!(verdict instanceof Verdict.Accepted accepted)) {
      terminator.reject(request, (Verdict.Rejection) verdict);
      return;
    }
    SipSession session = request.getSession();
    // With its realm, since another realm may have a user of the same name.
    String account = Internals.get().accountOf(accepted.user()).accountId();
    if (request.isInitial()) {
      Standing.Call.begunBy(account, request).storeIn(session);
    } else if (Standing.of(session) instanceof Standing.Call call) {
      boolean mayBeCallee = !call.isFromCaller(request) && isProxied(request);
      if (!mayBeCallee && !call.account().equals(account)) {
        refuseOutsider(request, accepted.user());
        return;
      }
      call.after(request).storeIn(session);
    }
    request.setAttribute(USER, accepted.user());
    pass(request, handler);
  }

  private void refuseOutsider(SipServletRequest request, AuthenticatedUser user)
      throws ServletException, IOException {
    var refusal =
        new Refusal(
            RefusalReason.ADDRESS_NOT_ALLOWED, Sources.of(request), user.realm(), user.username());
    try {
      Internals.get().listenerOf(authenticator).onRefusal(new ServletRequestView(request), refusal);
    } finally {
      terminator.reject(request, NOT_A_PARTY);
    }
  }

  private void pass(SipServletRequest request, RequestHandler handler)
      throws ServletException, IOException {
    for (String name : List.of(AuthHeader.PROXY_AUTHORIZATION, AuthHeader.AUTHORIZATION)) {
      List<String> values = Headers.values(request, name);
      // The container has answered a CANCEL by now, and sends one of its own onwards.
      if (!request.isCommitted() && values.removeIf(authenticator::isOwnCredentials)) {
        request.removeHeader(name);
        values.forEach(value -> Headers.append(request, name, value));
      }
    }
    handler.handle(request);
  }
}
