package dev.proxychain.jainsip;

import dev.proxychain.AuthenticatedUser;
import dev.proxychain.Authenticator;
import dev.proxychain.jainsip.internal.ForwardingListener;
import dev.proxychain.jainsip.internal.JainRequest;
import gov.nist.javax.sip.RequestEventExt;
import gov.nist.javax.sip.message.SIPRequest;
import javax.sip.RequestEvent;
import javax.sip.SipListener;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets a request that needs authentication through only with the {@link AuthenticationValve}'s
 * pass.
 */
final class GuardedListener extends ForwardingListener {
  private static final Logger LOG = LoggerFactory.getLogger(ServerGuard.class);

  /** The event of an authenticated request. */
  static final class AuthenticatedEvent extends RequestEventExt {
    final transient AuthenticatedUser user;

    AuthenticatedEvent(RequestEvent event, AuthenticatedUser user) {
      super(event.getSource(), event.getServerTransaction(), event.getDialog(), event.getRequest());
      this.user = user;
      if (event instanceof RequestEventExt original) {
        setRemoteIpAddress(original.getRemoteIpAddress());
        setRemotePort(original.getRemotePort());
      }
    }
  }

  private final Authenticator authenticator;

  GuardedListener(Authenticator authenticator, SipListener application) {
    super(application);
    this.authenticator = authenticator;
  }

  @Override
  public void processRequest(RequestEvent event) {
    SIPRequest request = (SIPRequest) event.getRequest();
    AuthenticatedUser user = null;
    if (request.getApplicationData() instanceof AuthenticationValve.Pass pass) {
      request.setApplicationData(null);
      user = pass.user();
    } else if (authenticator.covers(request.getMethod())) {
      LOG.warn("Dropped a request that was not checked; is this the stack given to protect()?");
      return;
    }
    new JainRequest(request).removeOwnCredentials(authenticator);
    super.processRequest(user == null ? event : new AuthenticatedEvent(event, user));
  }
}
