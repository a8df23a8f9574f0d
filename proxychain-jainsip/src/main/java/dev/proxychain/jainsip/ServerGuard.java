package dev.proxychain.jainsip;

import dev.proxychain.AuthenticatedUser;
import dev.proxychain.Authenticator;
import dev.proxychain.RequestView;
import dev.proxychain.jainsip.internal.AuthHeaderParser;
import dev.proxychain.jainsip.internal.JainRequest;
import gov.nist.javax.sip.stack.SIPMessageValve;
import gov.nist.javax.sip.stack.SIPTransactionStack;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import javax.sip.RequestEvent;
import javax.sip.SipListener;
import javax.sip.SipStack;
import javax.sip.message.Request;
import org.jspecify.annotations.Nullable;

/**
 * Authenticates the requests of a JAIN-SIP proxy, registrar or other server.
 *
 * <pre>{@code
 * provider.addSipListener(ServerGuard.of(authenticator).protect(stack, listener));
 * }</pre>
 *
 * <p>The listener then sees only requests that are authenticated, exempt, or of a method that the
 * authenticator does not {@linkplain Authenticator#covers cover}, such as ACK and CANCEL. Our
 * realms' credentials are removed from all of them. Where they go next is the listener's decision.
 *
 * <p>The check runs before the stack's transaction and dialog layers, so a refused request leaves
 * no transaction behind and cannot change a dialog. Immutable.
 */
public final class ServerGuard {
  private static final int RESUMING_THREADS = 4;
  private static final int MAX_RESUMING = 10_000;

  final Authenticator authenticator;
  final BiPredicate<Request, InetSocketAddress> exempt;
  final Predicate<Request> inKnownDialog;
  final boolean stateless;
  final Executor executor;

  private ServerGuard(Builder builder) {
    this.authenticator = builder.authenticator;
    this.exempt = builder.exempt;
    this.inKnownDialog = builder.inKnownDialog;
    this.stateless = builder.stateless;
    this.executor =
        builder.executor == null
            ? GuardThreads.upTo(RESUMING_THREADS, MAX_RESUMING)
            : builder.executor;
  }

  /** Returns a guard that exempts nobody, for a listener that uses server transactions. */
  public static ServerGuard of(Authenticator authenticator) {
    return builder(authenticator).build();
  }

  /** Returns a builder with the settings of {@link #of}. */
  public static Builder builder(Authenticator authenticator) {
    return new Builder(authenticator);
  }

  /**
   * Starts checking the stack's requests, until the stack stops.
   *
   * @return the listener to add to each of the stack's providers, in place of {@code listener}
   * @throws IllegalStateException if the stack has a guard already
   */
  public SipListener protect(SipStack stack, SipListener listener) {
    if (!(stack instanceof SIPTransactionStack reference)) {
      throw new IllegalArgumentException("Only the JAIN-SIP reference implementation is supported");
    }
    if (reference.sipMessageValves.stream().anyMatch(AuthenticationValve.class::isInstance)) {
      throw new IllegalStateException(
          "This stack is protected already; add that same listener to each of its providers. For several realms, see Authenticator.Builder.allRealms");
    }
    AuthHeaderParser.install();
    // A new list, since the stack's threads may be reading the old one.
    List<SIPMessageValve> valves = new CopyOnWriteArrayList<>(reference.sipMessageValves);
    valves.add(0, new AuthenticationValve(this, reference));
    reference.sipMessageValves = valves;
    return new GuardedListener(authenticator, listener).forStack();
  }

  /** Returns who sent a request; empty if it was exempt, or its method is not covered. */
  public static Optional<AuthenticatedUser> user(RequestEvent event) {
    return event instanceof GuardedListener.AuthenticatedEvent authenticated
        ? Optional.of(authenticated.user)
        : Optional.empty();
  }

  /**
   * Returns a request as core and the identity module read it, for code of your own that calls
   * them. The view follows later changes to the request. To admit requests, use {@link #protect},
   * which also refuses those that JAIN-SIP has misread.
   */
  public static RequestView view(Request request) {
    AuthHeaderParser.install();
    return new JainRequest(request);
  }

  /** The settings of a {@link ServerGuard}. Its predicates run on the stack's network threads. */
  public static final class Builder {
    private final Authenticator authenticator;
    private BiPredicate<Request, InetSocketAddress> exempt = (request, source) -> false;
    private Predicate<Request> inKnownDialog = request -> false;
    private boolean stateless;
    private @Nullable Executor executor;

    private Builder(Authenticator authenticator) {
      this.authenticator = authenticator;
    }

    /**
     * Lets the requests that match in with no authentication, such as those of a trusted peer. The
     * predicate gets the address that the packets came from, never one read from a header.
     */
    public Builder exempt(BiPredicate<Request, InetSocketAddress> exempt) {
      this.exempt = exempt;
      return this;
    }

    /**
     * Tells the guard of dialogs that a proxy admitted and its stack does not track. In those, an
     * authenticated user may use any From, since a callee's From is whatever the caller dialled.
     */
    public Builder knownDialogs(Predicate<Request> inKnownDialog) {
      this.inKnownDialog = inKnownDialog;
      return this;
    }

    /**
     * Declares that the listener creates no server transactions, so it must see each exact UDP
     * retransmission of a request again. By default it sees a request once.
     */
    public Builder stateless() {
      this.stateless = true;
      return this;
    }

    /**
     * Sets where a request goes on after waiting for a credential. The default is up to four daemon
     * threads. A listener that is not re-entrant is still called on the stack's event thread.
     */
    public Builder executor(Executor executor) {
      this.executor = executor;
      return this;
    }

    /** Returns the guard. */
    public ServerGuard build() {
      return new ServerGuard(this);
    }
  }
}
