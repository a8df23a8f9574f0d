package dev.proxychain.examples.samples;

import dev.proxychain.ClientAuthenticator;
import dev.proxychain.jainsip.AuthenticatingClient;
import java.net.InetSocketAddress;
import java.util.TooManyListenersException;
import javax.sip.SipException;
import javax.sip.SipListener;
import javax.sip.SipProvider;
import javax.sip.message.Request;

/** Adds Proxychain to an existing JAIN-SIP user agent. */
final class AuthenticateAUserAgent {
  private AuthenticateAUserAgent() {}

  static void send(
      SipProvider provider,
      SipListener listener,
      InetSocketAddress proxy,
      String password,
      Request request)
      throws SipException, TooManyListenersException {
    // sample: authenticate-a-user-agent
    var alice = ClientAuthenticator.builder("alice", "example.com").password(password).build();
    var client = new AuthenticatingClient(alice, proxy);
    provider.addSipListener(client.wrap(listener));

    // For each request, in place of sendRequest:
    client.send(provider.getNewClientTransaction(request));
    // end
  }
}
