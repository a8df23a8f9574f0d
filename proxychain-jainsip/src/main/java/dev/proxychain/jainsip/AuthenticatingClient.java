package dev.proxychain.jainsip;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.proxychain.ChallengeOutcome;
import dev.proxychain.ClientAuthenticator;
import dev.proxychain.ClientExchange;
import dev.proxychain.jainsip.internal.AuthHeaderParser;
import gov.nist.javax.sip.ClientTransactionExt;
import gov.nist.javax.sip.ResponseEventExt;
import gov.nist.javax.sip.message.SIPRequest;
import gov.nist.javax.sip.message.SIPResponse;
import gov.nist.javax.sip.stack.SIPTransactionStack;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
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
 * Authenticates the requests of a JAIN-SIP user agent, for one account. For many, take the clients
 * from a {@link ClientGroup}. Thread-safe.
 *
 * <pre>{@code
 * var client = new AuthenticatingClient(alice, proxyAddress);
 * provider.addSipListener(client.wrap(listener));
 * client.send(provider.getNewClientTransaction(request));
 * }</pre>
 *
 * <p>The listener never sees a challenge that was answered. Later responses come with the retry's
 * transaction, dialog and CSeq; the transaction's application data is carried over.
 *
 * <p>Name as own proxies only the servers that you trust to see the account's credentials: whoever
 * gets one can try to guess the password from it.
 */
public final class AuthenticatingClient {
  private final ClientAuthenticator account;
  private final List<InetSocketAddress> ownProxies;
  private volatile @Nullable ClientGroup group;

  /**
   * Makes a client that sends Proxychain headers, and the answers of an account {@linkplain
   * ClientAuthenticator#forAnyRealm for any realm}, to these next hops only.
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
   * Returns the listener to add to the stack's providers, in place of this one. Given what another
   * client's {@code wrap} returned, it joins that listener and returns it, so that any number of
   * clients make one layer.
   */
  public SipListener wrap(SipListener listener) {
    return joinIfAlone(requireNonNullElseGet(RetryingListener.groupOf(listener), ClientGroup::new))
        .wrap(listener);
  }

  synchronized ClientGroup joinIfAlone(ClientGroup offered) {
    ClientGroup joined = requireNonNullElse(group, offered);
    group = joined;
    return joined;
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
    var request = new SentRequest(this, listeningGroup(), transaction, dialog);
    request.transmit(transaction);
    return request;
  }

  /**
   * Sends a copy of a request with credentials and no transaction, in place of {@link
   * SipProvider#sendRequest}. Challenges that come within 32 s are answered in the same way.
   *
   * <p>Nothing is retransmitted for you: pass the same request again, and its latest attempt goes
   * out. Make an INVITE's CANCEL and last ACK from the response, which has that attempt's Via and
   * CSeq. The stack drops a failure that belongs to a {@link Dialog} and to no transaction, so use
   * {@link #send} in its dialogs.
   */
  public void sendStatelessly(SipProvider provider, Request request) throws SipException {
    StatelessRequest.send(this, listeningGroup().statelessAttempts, provider, (SIPRequest) request);
  }

  private ClientGroup listeningGroup() {
    ClientGroup joined = group;
    if (joined == null || !joined.listening) {
      throw new IllegalStateException(
          "No challenge could be answered; first add wrap(listener) to the provider");
    }
    return joined;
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
      Hop hop = hopOf((SipProvider) ok.getSource(), ack);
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

  ClientExchange begin(@Nullable String ownProxy) {
    return ownProxy == null ? account.beginElsewhere() : account.begin(ownProxy);
  }

  /** Returns a stable name for the transaction's next hop, or null if it is not an own proxy. */
  @Nullable String ownProxyOf(ClientTransaction transaction) {
    return ownProxyAt(hopOf(transaction));
  }

  @Nullable String ownProxyOf(SipProvider provider, Request request) throws SipException {
    Hop hop = hopOf(provider, request);
    return hop == null ? null : ownProxyAt(hop);
  }

  private @Nullable String ownProxyAt(Hop hop) {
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

  // Of a copy, because the router rewrites a request that has a strict route.
  private static @Nullable Hop hopOf(SipProvider provider, Request request) throws SipException {
    var copy = (SIPRequest) request.clone();
    return ((SIPTransactionStack) provider.getSipStack()).getRouter(copy).getNextHop(copy);
  }

  private static String nameOf(Hop hop) {
    return hop.getHost() + ":" + hop.getPort();
  }
}
