package dev.proxychain.jainsip;

import dev.proxychain.ChallengeOutcome;
import dev.proxychain.ClientAuthenticator;
import dev.proxychain.jainsip.internal.AuthHeaderParser;
import gov.nist.javax.sip.ClientTransactionExt;
import gov.nist.javax.sip.ResponseEventExt;
import gov.nist.javax.sip.message.SIPResponse;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import javax.sip.ClientTransaction;
import javax.sip.Dialog;
import javax.sip.InvalidArgumentException;
import javax.sip.ResponseEvent;
import javax.sip.SipException;
import javax.sip.SipListener;
import javax.sip.SipProvider;
import javax.sip.address.Hop;
import javax.sip.header.ToHeader;
import javax.sip.message.Request;
import org.jspecify.annotations.Nullable;

/**
 * Authenticates the requests of a JAIN-SIP user agent, for one account. Thread-safe.
 *
 * <pre>{@code
 * var client = new AuthenticatingClient(alice, proxyAddress);
 * provider.addSipListener(client.wrap(listener));
 * client.send(provider.getNewClientTransaction(request));
 * }</pre>
 *
 * <p>The listener never sees a challenge that was answered. Later responses come with the retry's
 * transaction, dialog and CSeq; the transaction's application data is carried over.
 */
public final class AuthenticatingClient {
  final ClientAuthenticator account;
  // An entry lasts as long as its transaction, so the stack's own limit bounds this.
  final Map<ClientTransaction, SentRequest> requests = new ConcurrentHashMap<>();
  private final List<InetSocketAddress> ownProxies;
  private volatile boolean listening;

  /**
   * Makes a client that sends Proxychain headers to these next hops only.
   *
   * @param ownProxy the user's own proxy or registrar, by the name or IP address that Route and
   *     Record-Route give it; a resolved address matches both
   * @param others its other names and ports, and further own proxies
   */
  public AuthenticatingClient(
      ClientAuthenticator account, InetSocketAddress ownProxy, InetSocketAddress... others) {
    AuthHeaderParser.install();
    this.account = account;
    this.ownProxies = Stream.concat(Stream.of(ownProxy), Stream.of(others)).toList();
  }

  /**
   * Returns the listener to add to the stack's providers, in place of this one. For several
   * accounts, wrap the result with each further client.
   */
  public SipListener wrap(SipListener listener) {
    listening = true;
    return new RetryingListener(requests, listener).forStack();
  }

  /**
   * Sends a request with credentials, in place of {@link ClientTransaction#sendRequest} or, if the
   * request is in a dialog, {@link Dialog#sendRequest}. It replaces any Proxychain or Digest
   * credentials in the request, since a dialog copies spent ones from one request to the next.
   */
  public SentRequest send(ClientTransaction transaction) throws SipException {
    var to = (ToHeader) transaction.getRequest().getHeader(ToHeader.NAME);
    return start(transaction, to.getTag() == null ? null : transaction.getDialog());
  }

  /** Sends a request in a dialog that its transaction does not know, such as an early NOTIFY. */
  public SentRequest send(ClientTransaction transaction, Dialog dialog) throws SipException {
    return start(transaction, dialog);
  }

  private SentRequest start(ClientTransaction transaction, @Nullable Dialog dialog)
      throws SipException {
    if (!listening) {
      throw new IllegalStateException(
          "No challenge could be answered; first add wrap(listener) to the provider");
    }
    var request = new SentRequest(this, transaction, dialog);
    request.transmit(transaction);
    return request;
  }

  /**
   * Returns the ACK of a 2xx, for {@link Dialog#sendAck}, in place of {@link Dialog#createAck}. It
   * repeats the INVITE's Digest credentials (RFC 3261 section 22.1), except a proxy's when the ACK
   * takes another path, and has no Proxychain header.
   */
  public Request createAck(ResponseEvent ok) throws SipException {
    Dialog dialog = ok.getDialog();
    if (dialog == null) {
      throw new SipException("The response has no dialog; turn on automatic dialog support");
    }
    Request ack;
    try {
      ack = dialog.createAck(((SIPResponse) ok.getResponse()).getCSeq().getSeqNumber());
    } catch (InvalidArgumentException e) {
      throw new SipException("The response's CSeq is out of range", e);
    }
    Credentials.remove(ack);
    ClientTransaction invite =
        ok instanceof ResponseEventExt extended
            ? extended.getOriginalTransaction()
            : ok.getClientTransaction();
    if (invite != null && invite.getRequest() != null) {
      // A copy, because the router rewrites a request that has a strict route.
      Hop hop =
          ((SipProvider) ok.getSource())
              .getSipStack()
              .getRouter()
              .getNextHop((Request) ack.clone());
      boolean samePath = hop != null && nameOf(hop).equals(nameOf(hopOf(invite)));
      Credentials.copyDigest(invite.getRequest(), ack, samePath);
    }
    return ack;
  }

  /** Returns why a 401 or 407 was not answered; empty for any other response. */
  public static Optional<ChallengeOutcome> failure(ResponseEvent event) {
    return event instanceof RetryingListener.EndingEvent ending
        ? Optional.ofNullable(ending.failure)
        : Optional.empty();
  }

  /** Returns a stable name for the transaction's next hop, or null if it is not an own proxy. */
  @Nullable String ownProxyOf(ClientTransaction transaction) {
    Hop hop = hopOf(transaction);
    for (InetSocketAddress proxy : ownProxies) {
      if (proxy.getPort() == hop.getPort() && isHostOf(proxy, hop.getHost())) {
        return proxy.toString();
      }
    }
    return null;
  }

  private static boolean isHostOf(InetSocketAddress proxy, String host) {
    if (host.equalsIgnoreCase(proxy.getHostString())) {
      return true;
    }
    if (host.indexOf(':') < 0) {
      return !proxy.isUnresolved() && host.equals(proxy.getAddress().getHostAddress());
    }
    // An IPv6 address has many spellings. In brackets it is parsed, and never looked up.
    String literal = host.startsWith("[") ? host : "[" + host + "]";
    return new InetSocketAddress(literal, proxy.getPort()).equals(proxy);
  }

  private static Hop hopOf(ClientTransaction transaction) {
    return ((ClientTransactionExt) transaction).getNextHop();
  }

  private static String nameOf(Hop hop) {
    return hop.getHost() + ":" + hop.getPort();
  }
}
