package dev.proxychain.sample;

import dev.proxychain.servlet.RequestHandler;
import dev.proxychain.servlet.ServletAuthenticator;
import dev.proxychain.servlet.ServletUserAgent;
import java.io.IOException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import javax.servlet.ServletException;
import javax.servlet.sip.SipServlet;
import javax.servlet.sip.SipServletRequest;
import javax.servlet.sip.SipServletResponse;

/**
 * An existing servlet that calls the adapter. The container makes it, so its settings are static.
 */
public final class PlainServlet extends SipServlet {
  static final BlockingQueue<SipServletResponse> finalResponses = new LinkedBlockingQueue<>();
  static volatile ServletAuthenticator authenticator;
  static volatile RequestHandler application;
  static volatile ServletUserAgent agent;

  @Override
  protected void doRequest(SipServletRequest request) throws ServletException, IOException {
    authenticator.handle(request, application);
  }

  @Override
  protected void doResponse(SipServletResponse response) throws ServletException, IOException {
    if (agent != null && !agent.retry(response) && response.getStatus() >= 200) {
      finalResponses.add(response);
    }
  }
}
