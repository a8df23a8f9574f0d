package dev.proxychain.examples.samples;

import dev.proxychain.ClientAuthenticator;
import dev.proxychain.jainsip.ClientGroup;
import java.net.InetSocketAddress;
import java.util.TooManyListenersException;
import javax.sip.SipException;
import javax.sip.SipListener;
import javax.sip.SipProvider;
import javax.sip.message.Request;

/** Logs in to a carrier that gave only a name and a password. */
final class ManyAccounts {
  private ManyAccounts() {}

  static void send(
      SipProvider provider,
      SipListener listener,
      InetSocketAddress carrier,
      String name,
      String password,
      Request register,
      Request message)
      throws SipException, TooManyListenersException {
    // sample: many-accounts
    var group = new ClientGroup();
    provider.addSipListener(group.wrap(listener));

    // For each account; drop its client when it goes.
    var account = ClientAuthenticator.forAnyRealm(name).password(password).build();
    var client = group.client(account, carrier);
    client.send(provider.getNewClientTransaction(register));
    client.sendStatelessly(provider, message);
    // end
  }
}
