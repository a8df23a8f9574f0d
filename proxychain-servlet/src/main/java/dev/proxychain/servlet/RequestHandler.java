package dev.proxychain.servlet;

import java.io.IOException;
import javax.servlet.ServletException;
import javax.servlet.sip.SipServletRequest;

/**
 * The application's code for a request that has been let in, such as {@code super::doRequest}. Pass
 * one to {@link ServletAuthenticator#handle}, and do all the work in it: it may run later on
 * another thread, or never, and code after that call runs for refused requests too.
 */
@FunctionalInterface
public interface RequestHandler {
  /** Handles the request. If this throws before responding, the sender gets 500. */
  void handle(SipServletRequest request) throws ServletException, IOException;
}
