package dev.proxychain.jainsip;

import dev.proxychain.ClientAuthenticator;
import dev.proxychain.jainsip.internal.AuthHeaderParser;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.sip.ClientTransaction;
import javax.sip.SipListener;

/**
 * One listener that answers the challenges of any number of accounts, for a gateway or a platform
 * that logs in as many users. Thread-safe.
 *
 * <pre>{@code
 * var group = new ClientGroup();
 * provider.addSipListener(group.wrap(listener));
 *
 * var account = ClientAuthenticator.forAnyRealm(name).password(password).build();
 * var client = group.client(account, carrierAddress);
 * client.send(provider.getNewClientTransaction(request));
 * }</pre>
 *
 * <p>The group holds only the requests under way, so an account is gone once you drop its client.
 * It does not compare a request's From with the account: the client that sends it is who pays.
 */
public final class ClientGroup {
  // An entry lasts as long as its transaction, so the stack's own limit bounds this.
  final Map<ClientTransaction, SentRequest> requests = new ConcurrentHashMap<>();
  final StatelessAttempts statelessAttempts = new StatelessAttempts();
  volatile boolean listening;

  /** Makes a group with no clients. */
  public ClientGroup() {
    AuthHeaderParser.install();
  }

  /** Returns the listener to add to the stack's providers, in place of this one. */
  public SipListener wrap(SipListener listener) {
    listening = true;
    return equals(RetryingListener.groupOf(listener))
        ? listener
        : new RetryingListener(this, listener).forStack();
  }

  /**
   * Returns a client whose challenges this group's listener answers. It needs no {@code wrap} of
   * its own. The parameters are those of {@link AuthenticatingClient}'s constructor.
   */
  public AuthenticatingClient client(
      ClientAuthenticator account, InetSocketAddress ownProxy, InetSocketAddress... others) {
    var client = new AuthenticatingClient(account, ownProxy, others);
    client.joinIfAlone(this);
    return client;
  }
}
