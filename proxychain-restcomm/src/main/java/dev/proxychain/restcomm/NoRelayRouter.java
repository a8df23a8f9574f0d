package dev.proxychain.restcomm;

import gov.nist.javax.sip.message.SIPRequest;
import java.util.ListIterator;
import javax.sip.ServerTransaction;
import javax.sip.SipException;
import javax.sip.SipStack;
import javax.sip.address.Hop;
import javax.sip.address.Router;
import javax.sip.message.Request;

/**
 * RestComm's router, except that it has no route for a request that no servlet has seen.
 *
 * <p>The container relays any request with a To tag that it does not know, and calls no servlet, so
 * a sender can skip authentication by leaving out Route. To stop that, put this jar in the
 * container's {@code lib} folder and add to its SIP stack properties:
 *
 * <pre>javax.sip.ROUTER_PATH=dev.proxychain.restcomm.NoRelayRouter</pre>
 */
public final class NoRelayRouter implements Router {
  // By name, so that nothing of the container is needed to build this.
  private static final String CONTAINERS_ROUTER = "org.mobicents.ext.javax.sip.dns.DNSAwareRouter";

  private final Router router;

  /**
   * Called by the SIP stack.
   *
   * @throws ReflectiveOperationException if this is not a RestComm container
   */
  public NoRelayRouter(SipStack stack, String outboundProxy) throws ReflectiveOperationException {
    this.router =
        Class.forName(CONTAINERS_ROUTER)
            .asSubclass(Router.class)
            .getConstructor(SipStack.class, String.class)
            .newInstance(stack, outboundProxy);
  }

  @Override
  public Hop getNextHop(Request request) throws SipException {
    // What a servlet proxies is a copy. Only the relay sends the very request that was received.
    if (((SIPRequest) request).getTransaction() instanceof ServerTransaction) {
      throw new SipException("Not relaying a request that belongs to no application");
    }
    return router.getNextHop(request);
  }

  @Override
  public Hop getOutboundProxy() {
    return router.getOutboundProxy();
  }

  /**
   * Returns the container's hops.
   *
   * @deprecated as in {@link Router}; the stack does not call it
   */
  @Deprecated
  @Override
  public ListIterator<?> getNextHops(Request request) {
    return router.getNextHops(request);
  }
}
