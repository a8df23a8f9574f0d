package dev.proxychain.sample;

import dev.proxychain.servlet.AuthenticatingSipServlet;
import dev.proxychain.servlet.RequestHandler;
import dev.proxychain.servlet.ServletAuthenticator;
import java.io.IOException;
import java.net.InetSocketAddress;
import javax.servlet.ServletException;
import javax.servlet.sip.Proxy;
import javax.servlet.sip.SipServletRequest;
import javax.servlet.sip.SipURI;

/** The base servlet, doing what a test says. The container makes it, so its settings are static. */
public final class ScriptedServlet extends AuthenticatingSipServlet {
  static volatile ServletAuthenticator authenticator;
  static volatile RequestHandler application;

  /** Returns an application that proxies to one address and records its route. */
  static RequestHandler proxyingTo(InetSocketAddress nextHop) {
    return request -> {
      if (request.isInitial()) {
        var target = (SipURI) request.getRequestURI().clone();
        target.setHost("127.0.0.1");
        target.setPort(nextHop.getPort());
        Proxy proxy = request.getProxy();
        proxy.setRecordRoute(true);
        proxy.proxyTo(target);
      }
    };
  }

  @Override
  protected ServletAuthenticator createAuthenticator() {
    return authenticator;
  }

  @Override
  protected void doRequest(SipServletRequest request) throws ServletException, IOException {
    application.handle(request);
  }
}
