package dev.proxychain.servlet;

import dev.proxychain.AuthenticatedUser;
import dev.proxychain.Authenticator;
import dev.proxychain.RequestView;
import dev.proxychain.servlet.internal.RequestGuard;
import dev.proxychain.servlet.internal.RequestTerminator;
import dev.proxychain.servlet.internal.ServletRequestView;
import dev.proxychain.servlet.internal.Standing;
import dev.proxychain.servlet.internal.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.function.Function;
import java.util.function.Predicate;
import javax.servlet.ServletConfig;
import javax.servlet.ServletException;
import javax.servlet.sip.SipServletRequest;
import javax.servlet.sip.SipSession;
import org.jspecify.annotations.Nullable;

/**
 * Authenticates the requests of a proxying servlet, a registrar or a UAS. Thread-safe; make one in
 * {@code init} and close it in {@code destroy}, or extend {@link AuthenticatingSipServlet}.
 *
 * <pre>{@code
 * protected void doRequest(SipServletRequest request) throws ServletException, IOException {
 *   authenticator.handle(request, super::doRequest);
 * }
 * }</pre>
 *
 * <p>It chooses no route and removes no P-Asserted-Identity. RestComm relays some requests without
 * calling any servlet, so that container also needs {@code proxychain-restcomm}.
 */
public final class ServletAuthenticator implements AutoCloseable {
  private final RequestGuard guard;
  private final Function<RequestHandler, RequestHandler> identitySteps;
  private final List<Runnable> closers;

  private ServletAuthenticator(Builder builder) {
    this.identitySteps = builder.identitySteps;
    this.closers = new ArrayList<>(builder.closers);
    Executor executor = builder.executor;
    if (executor == null) {
      ExecutorService own = Threads.newWorkers();
      closers.add(own::shutdown);
      executor = own;
    }
    var terminator = new RequestTerminator();
    closers.add(terminator::close);
    this.guard =
        new RequestGuard(
            builder.authenticator, builder.exempt, executor, terminator, builder.inDialogWait);
  }

  /** Returns a builder, which needs nothing more. The caller closes the source of credentials. */
  public static Builder builder(Authenticator authenticator) {
    return new Builder(authenticator);
  }

  /**
   * Connects to the credential server that the servlet's {@code proxychain.*} init parameters name,
   * until {@link #close}. It does not wait for the server. This needs {@code credential-client}. If
   * the parameters say so, {@link #handle} also signs and verifies Identity.
   *
   * @throws ServletException if a parameter is missing, unknown or wrong
   */
  public static ServletAuthenticator fromInitParameters(ServletConfig config)
      throws ServletException {
    try {
      return Configuration.read(config).build();
    } catch (IOException | IllegalArgumentException | IllegalStateException e) {
      throw new ServletException("Proxychain cannot start: " + e.getMessage(), e);
    } catch (NoClassDefFoundError e) {
      throw new ServletException(
          "Proxychain cannot start: the WAR needs credential-client and, for Identity,"
              + " identity-4474, with their libraries",
          e);
    }
  }

  /**
   * Answers the request with a challenge or a refusal, or else removes our credentials from it and
   * gives it to {@code handler}. Pass every request here, and let exceptions reach the container.
   *
   * <p>If a credential must be fetched, this returns at once and the handler runs later, on the
   * {@linkplain Builder#executor executor}. A request in a proxied dialog is never put off: see
   * {@link Builder#inDialogWait}.
   */
  public void handle(SipServletRequest request, RequestHandler handler)
      throws ServletException, IOException {
    guard.handle(request, identitySteps.apply(handler));
  }

  /**
   * Returns who sent a request. It is empty for one that was let in without credentials: ACK,
   * CANCEL, an exempt request or method, and the callee's requests in a dialog.
   */
  public static Optional<AuthenticatedUser> user(SipServletRequest request) {
    return Optional.ofNullable((AuthenticatedUser) request.getAttribute(RequestGuard.USER));
  }

  /**
   * Returns a request as core and the identity module read it, for code of your own that calls
   * them. The view follows later changes to the request. To admit requests, use {@link #handle},
   * which also keeps the container from forwarding one that is refused.
   */
  public static RequestView view(SipServletRequest request) {
    return new ServletRequestView(request);
  }

  /**
   * Lets in this session's later requests without credentials. Use it for a dialog that the
   * application starts with someone who has no account, such as a B2BUA's second leg.
   */
  public static void trustDialog(SipSession session) {
    Standing.Plain.TRUSTED.storeIn(session);
  }

  /** Stops the threads, and the connection if this opened it. Waiting requests get 503. */
  @Override
  public void close() {
    closers.forEach(Runnable::run);
  }

  /** The settings of a {@link ServletAuthenticator}. */
  public static final class Builder {
    private static final Duration MAX_WAIT = Duration.ofSeconds(5);

    final List<Runnable> closers = new ArrayList<>();
    Function<RequestHandler, RequestHandler> identitySteps = Function.identity();
    private final Authenticator authenticator;
    private Predicate<SipServletRequest> exempt = request -> false;
    private @Nullable Executor executor;
    private Duration inDialogWait = Duration.ZERO;

    private Builder(Authenticator authenticator) {
      this.authenticator = authenticator;
    }

    /** Sets which requests need no credentials, such as those from a gateway. By default none. */
    public Builder exempt(Predicate<SipServletRequest> exempt) {
      this.exempt = exempt;
      return this;
    }

    /** Sets where a request goes on after a fetch. The default is four threads of its own. */
    public Builder executor(Executor executor) {
      this.executor = executor;
      return this;
    }

    /**
     * Sets how long a request in a proxied dialog may hold a container thread while its credential
     * is fetched, up to 5 s. It cannot be put off, since the container forwards it as soon as the
     * servlet returns. The default is zero: it gets 503, and the next attempt finds the credential
     * cached. Set a wait with an {@code AccountStore} that does not answer at once.
     */
    public Builder inDialogWait(Duration wait) {
      if (wait.isNegative() || wait.compareTo(MAX_WAIT) > 0) {
        throw new IllegalArgumentException("The wait in a dialog is from 0 to 5 s");
      }
      this.inDialogWait = wait;
      return this;
    }

    /** Returns the authenticator. */
    public ServletAuthenticator build() {
      return new ServletAuthenticator(this);
    }
  }
}
