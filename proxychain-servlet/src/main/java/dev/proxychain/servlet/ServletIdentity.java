package dev.proxychain.servlet;

import dev.proxychain.AuthenticatedUser;
import dev.proxychain.Header;
import dev.proxychain.Verdict;
import dev.proxychain.identity.IdentityFailure;
import dev.proxychain.identity.IdentityHeaders;
import dev.proxychain.identity.IdentityPolicy;
import dev.proxychain.identity.IdentitySigner;
import dev.proxychain.identity.IdentityVerdict;
import dev.proxychain.identity.IdentityVerifier;
import dev.proxychain.identity.SigningResult;
import dev.proxychain.identity.internal.passport.VerdictHeaders;
import dev.proxychain.servlet.internal.RequestTerminator;
import dev.proxychain.servlet.internal.ServletRequestView;
import dev.proxychain.servlet.internal.SuspendedRequest;
import dev.proxychain.servlet.internal.Threads;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import javax.servlet.ServletException;
import javax.servlet.sip.Address;
import javax.servlet.sip.SipFactory;
import javax.servlet.sip.SipServlet;
import javax.servlet.sip.SipServletRequest;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Signs and verifies Identity on the first request of a dialog, and on requests outside one. The
 * rest, which a container may forward before a signature is ready, and REGISTER go to the handler
 * with only a claimed {@code verstat} or attestation removed. Thread-safe. This needs {@code
 * identity-4474}.
 *
 * <pre>{@code
 * authenticator.handle(request, admitted -> identity.sign(admitted, signer, super::doRequest));
 * }</pre>
 *
 * <p>A handler may run after the call has returned, on one of four threads that this owns. Under a
 * policy that requires no signature, it also gets unverified requests: read {@link #verdict} before
 * you trust From.
 */
public final class ServletIdentity implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(ServletIdentity.class);

  private static final String VERDICT = "dev.proxychain.identity";
  private static final String ASSERTED = "P-Asserted-Identity";

  private final ExecutorService workers = Threads.newWorkers();
  private final RequestTerminator terminator = new RequestTerminator();

  /** Make one in {@code init}, and close it in {@code destroy}. */
  public ServletIdentity() {}

  /**
   * Signs a request whose From is an address of its {@linkplain ServletAuthenticator#user user},
   * and gives it to the handler. Any other goes there unsigned. If signing fails, as with a stale
   * Date, the sender gets the failure.
   */
  public void sign(SipServletRequest request, IdentitySigner signer, RequestHandler handler)
      throws ServletException, IOException {
    Optional<AuthenticatedUser> user = ServletAuthenticator.user(request);
    if (user.isPresent() || !request.isInitial()) {
      removeVerstat(request);
    }
    if (!isFirst(request) || user.isEmpty()) {
      handler.handle(request);
      return;
    }
    when(
        signer.sign(new ServletRequestView(request), user.get()),
        request,
        result -> same -> afterSigning(same, result, handler));
  }

  /**
   * Verifies a request, and rejects it if the policy says so. Otherwise From and
   * P-Asserted-Identity get the verdict as their {@code verstat}, and the request goes to the
   * handler with the verdict's {@linkplain IdentityPolicy#headers headers}. An emergency call is
   * never rejected.
   */
  public void verify(
      SipServletRequest request,
      IdentityVerifier verifier,
      IdentityPolicy policy,
      RequestHandler handler)
      throws ServletException, IOException {
    if (!isFirst(request)) {
      removeVerstat(request);
      handler.handle(request);
      return;
    }
    var view = new ServletRequestView(request);
    Verdict.Rejection defect = view.defect();
    if (defect != null) {
      terminator.reject(request, defect);
      return;
    }
    when(
        verifier.verify(view),
        request,
        verdict -> same -> afterVerifying(same, verdict, policy, handler));
  }

  /** Returns what {@link #verify} found, or empty if it did not check this request. */
  public static Optional<IdentityVerdict> verdict(SipServletRequest request) {
    return Optional.ofNullable((IdentityVerdict) request.getAttribute(VERDICT));
  }

  /** Stops the threads. It closes no signer or verifier. Waiting requests get 503. */
  @Override
  public void close() {
    workers.shutdown();
    terminator.close();
  }

  private static boolean isFirst(SipServletRequest request) {
    return request.isInitial()
        && !List.of("ACK", "CANCEL", "REGISTER").contains(request.getMethod());
  }

  private <T> void when(
      CompletableFuture<T> outcome, SipServletRequest request, Function<T, RequestHandler> next)
      throws ServletException, IOException {
    if (outcome.isDone()) {
      next.apply(outcome.join()).handle(request);
    } else {
      var suspended = new SuspendedRequest(request, terminator);
      var unused = outcome.thenAccept(value -> suspended.resume(next.apply(value), workers));
    }
  }

  private void afterSigning(SipServletRequest request, SigningResult result, RequestHandler handler)
      throws ServletException, IOException {
    if (result instanceof IdentityFailure failure) {
      reject(request, failure);
      return;
    }
    if (result instanceof IdentityHeaders signature) {
      for (Header header : signature.headers()) {
        if (header.name().equals("Identity")) {
          request.addHeader(header.name(), header.value());
        } else {
          request.setHeader(header.name(), header.value());
        }
      }
    }
    handler.handle(request);
  }

  private void afterVerifying(
      SipServletRequest request,
      IdentityVerdict verdict,
      IdentityPolicy policy,
      RequestHandler handler)
      throws ServletException, IOException {
    var view = new ServletRequestView(request);
    Optional<IdentityFailure> refusal = policy.refusal(view, verdict);
    if (refusal.isPresent()) {
      reject(request, refusal.get());
      return;
    }
    VerdictHeaders.besideAddresses(view, policy, verdict, false)
        .forEach(
            (name, values) -> {
              request.removeHeader(name);
              values.forEach(value -> request.addHeader(name, value));
            });
    mark(request, uri -> policy.mark(uri, verdict));
    request.setAttribute(VERDICT, verdict);
    handler.handle(request);
  }

  /** Only a verifier may say that a caller is verified, or attested to. */
  static void removeVerstat(SipServletRequest request) throws ServletException {
    // The container has answered a CANCEL by now, and sends one of its own onwards.
    if (!request.isCommitted()) {
      mark(request, IdentityPolicy::withoutVerstat);
      VerdictHeaders.ORIGINATION.forEach(request::removeHeader);
    }
  }

  private static void mark(SipServletRequest request, UnaryOperator<String> marker)
      throws ServletException {
    var factory =
        (SipFactory) request.getSession().getServletContext().getAttribute(SipServlet.SIP_FACTORY);
    mark(request.getFrom(), marker, factory);
    List<Address> asserted = new ArrayList<>();
    request.getAddressHeaders(ASSERTED).forEachRemaining(asserted::add);
    request.removeHeader(ASSERTED);
    for (Address address : asserted) {
      mark(address, marker, factory);
      request.addAddressHeader(ASSERTED, address, false);
    }
  }

  private static void mark(Address address, UnaryOperator<String> marker, SipFactory factory)
      throws ServletException {
    String uri = address.getURI().toString();
    String marked = marker.apply(uri);
    if (!marked.equals(uri)) {
      address.setURI(factory.createURI(marked));
    }
    // Some phones believe a verstat outside the brackets too.
    List<String> names = new ArrayList<>();
    address.getParameterNames().forEachRemaining(names::add);
    names.stream().filter("verstat"::equalsIgnoreCase).forEach(address::removeParameter);
  }

  private void reject(SipServletRequest request, IdentityFailure failure)
      throws ServletException, IOException {
    log.debug("A request gets {}: {}", failure.status(), failure.detail());
    terminator.reject(request, new Verdict.Refused(failure.status(), failure.reason()));
  }
}
