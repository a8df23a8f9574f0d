package dev.proxychain.sample;

import dev.proxychain.AuthenticatedUser;
import dev.proxychain.servlet.AuthenticatingSipServlet;
import dev.proxychain.servlet.ServletAuthenticator;
import javax.servlet.ServletException;
import javax.servlet.sip.Proxy;
import javax.servlet.sip.SipFactory;
import javax.servlet.sip.SipServletRequest;

/**
 * Sends what its users send to the PBX in the {@code upstream} parameter, and says who they are.
 */
public final class EdgeProxyServlet extends AuthenticatingSipServlet {
  @Override
  protected void doRequest(SipServletRequest request) throws ServletException {
    // The container has dealt with a CANCEL already.
    if (request.isCommitted()) {
      return;
    }
    request.removeHeader("P-Asserted-Identity");
    ServletAuthenticator.user(request)
        .flatMap(AuthenticatedUser::address)
        .ifPresent(address -> request.addHeader("P-Asserted-Identity", "<" + address + ">"));
    // It forwards the rest of a dialog by itself.
    if (request.isInitial()) {
      var factory = (SipFactory) getServletContext().getAttribute(SIP_FACTORY);
      request.pushRoute(factory.createAddress("<" + getInitParameter("upstream") + ";lr>"));
      Proxy proxy = request.getProxy();
      proxy.setRecordRoute(true);
      proxy.proxyTo(request.getRequestURI());
    }
  }
}
