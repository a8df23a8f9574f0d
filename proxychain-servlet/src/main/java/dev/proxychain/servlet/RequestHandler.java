package dev.proxychain.servlet;

import java.io.IOException;
import javax.servlet.ServletException;
import javax.servlet.sip.SipServletRequest;

/** The application's code for a request that has been let in, such as {@code super::doRequest}. */
@FunctionalInterface
public interface RequestHandler {
  /** Handles the request. If this throws before responding, the sender gets 500. */
  void handle(SipServletRequest request) throws ServletException, IOException;
}
