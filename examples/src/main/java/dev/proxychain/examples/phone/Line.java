package dev.proxychain.examples.phone;

import dev.proxychain.Header;
import dev.proxychain.jainsip.AuthenticatingClient;
import dev.proxychain.jainsip.internal.Messages;
import dev.proxychain.runtime.HostPort;
import gov.nist.javax.sip.Utils;
import gov.nist.javax.sip.address.AddressFactoryImpl;
import gov.nist.javax.sip.message.SIPRequest;
import java.net.InetSocketAddress;
import java.text.ParseException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import javax.sip.ClientTransaction;
import javax.sip.ListeningPoint;
import javax.sip.SipException;
import javax.sip.SipProvider;
import javax.sip.address.SipURI;
import javax.sip.address.URI;
import javax.sip.message.Message;
import javax.sip.message.Request;

/** One account on one provider: it writes that user's requests and sends them. */
final class Line {
  final SipProvider provider;
  final AuthenticatingClient client;
  final InetSocketAddress local;
  final SipURI address;
  final SipURI contact;
  private final ProxyAddress proxy;
  private final List<Header> agreed;

  Line(
      SipProvider provider,
      AuthenticatingClient client,
      ProxyAddress proxy,
      String username,
      String realm,
      List<Header> agreed)
      throws ParseException {
    ListeningPoint point = provider.getListeningPoint(proxy.transport());
    this.provider = provider;
    this.client = client;
    this.proxy = proxy;
    this.agreed = agreed;
    this.local = new InetSocketAddress(point.getIPAddress(), point.getPort());
    this.address = new AddressFactoryImpl().createSipURI(username, realm);
    this.contact =
        (SipURI)
            uri(
                "sip:%s@%s;transport=%s"
                    .formatted(address.getUser(), HostPort.format(local), proxy.transport()));
  }

  static URI uri(String text) throws ParseException {
    return new AddressFactoryImpl().createURI(text);
  }

  SIPRequest request(String method, URI target, URI to, String callId, long sequence) {
    var request = new SIPRequest();
    request.setMethod(method);
    request.setRequestURI(target);
    String transport = proxy.transport().toUpperCase(Locale.ROOT);
    String route = HostPort.format(proxy.address()) + ";lr;transport=" + proxy.transport();
    List.of(
            new Header("Via", "SIP/2.0/" + transport + " " + HostPort.format(local) + ";rport"),
            new Header("Route", "<sip:" + route + ">"),
            new Header("Max-Forwards", "70"),
            new Header("From", "<" + address + ">;tag=" + Utils.getInstance().generateTag()),
            new Header("To", "<" + to + ">"),
            new Header("Call-ID", callId),
            new Header("CSeq", sequence + " " + method))
        .forEach(header -> Messages.add(request, header));
    addContact(request);
    return request;
  }

  void addContact(Message message) {
    Messages.add(message, new Header("Contact", "<" + contact + ">"));
  }

  /** Sends a request other than INVITE. The outcome comes within the stack's time-out of 32 s. */
  CompletableFuture<Outcome> send(Request request) throws SipException {
    var reply = new PhoneListener.Reply(new CompletableFuture<>());
    client.send(transaction(request, reply));
    return reply.outcome();
  }

  /** The same for a request that is to show nothing of the account's secret. */
  CompletableFuture<Outcome> sendWithoutCredentials(Request request) throws SipException {
    var reply = new PhoneListener.Reply(new CompletableFuture<>());
    transaction(request, reply).sendRequest();
    return reply.outcome();
  }

  ClientTransaction transaction(Request request, Object applicationData) throws SipException {
    agreed.forEach(header -> Messages.add(request, header));
    ClientTransaction transaction = provider.getNewClientTransaction(request);
    transaction.setApplicationData(applicationData);
    return transaction;
  }
}
