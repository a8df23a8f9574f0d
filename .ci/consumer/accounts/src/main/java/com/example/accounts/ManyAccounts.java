package com.example.accounts;

import dev.proxychain.ClientAuthenticator;
import dev.proxychain.jainsip.ClientGroup;
import gov.nist.javax.sip.message.MessageFactoryImpl;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import javax.sip.DialogTerminatedEvent;
import javax.sip.IOExceptionEvent;
import javax.sip.RequestEvent;
import javax.sip.ResponseEvent;
import javax.sip.SipFactory;
import javax.sip.SipListener;
import javax.sip.SipProvider;
import javax.sip.TimeoutEvent;
import javax.sip.TransactionTerminatedEvent;
import javax.sip.message.Request;

/** One listener registers 20,000 accounts at a carrier, and one more with a wrong password. */
public final class ManyAccounts implements SipListener {
  private static final int ACCOUNTS = 20_000;
  private static final int AT_ONCE = 32;
  private static final String REGISTER =
      """
      REGISTER sip:127.0.0.1:%3$d SIP/2.0
      Via: SIP/2.0/UDP 127.0.0.1:%2$d;branch=z9hG4bK%4$s
      Max-Forwards: 70
      From: <sip:%1$s@127.0.0.1>;tag=1
      To: <sip:%1$s@127.0.0.1>
      Call-ID: %4$s
      CSeq: 1 REGISTER
      Contact: <sip:%1$s@127.0.0.1:%2$d>
      Content-Length: 0

      """;

  private final Semaphore window = new Semaphore(AT_ONCE);
  private final Map<Integer, Integer> statuses = new TreeMap<>();

  /** Takes its own port and the carrier's, and prints how often it got each final status. */
  public static void main(String[] args) throws Exception {
    int port = Integer.parseInt(args[0]);
    var carrier =
        new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(args[1]));
    var properties = new Properties();
    properties.setProperty("javax.sip.STACK_NAME", "accounts");
    properties.setProperty("gov.nist.javax.sip.THREAD_POOL_SIZE", "1");
    properties.setProperty("gov.nist.javax.sip.REENTRANT_LISTENER", "true");
    var stack = SipFactory.getInstance().createSipStack(properties);
    SipProvider provider =
        stack.createSipProvider(stack.createListeningPoint("127.0.0.1", port, "udp"));
    var listener = new ManyAccounts();
    var group = new ClientGroup();
    provider.addSipListener(group.wrap(listener));

    for (int number = 0; number <= ACCOUNTS; number++) {
      String name = "user" + number;
      String password = number < ACCOUNTS ? "secret-" + name : "a guess";
      var account = ClientAuthenticator.forAnyRealm(name).password(password).build();
      String text = REGISTER.formatted(name, port, carrier.getPort(), UUID.randomUUID());
      Request request = new MessageFactoryImpl().createRequest(text.replace("\n", "\r\n"));
      listener.window.acquire();
      group.client(account, carrier).send(provider.getNewClientTransaction(request));
    }
    listener.window.acquire(AT_ONCE);
    System.out.println(listener.statuses);
    // JAIN-SIP leaves a thread running even after stop().
    System.exit(0);
  }

  private synchronized void count(int status) {
    statuses.merge(status, 1, Integer::sum);
    window.release();
  }

  @Override
  public void processResponse(ResponseEvent event) {
    // A retransmitted response has no transaction.
    if (event.getClientTransaction() != null && event.getResponse().getStatusCode() >= 200) {
      count(event.getResponse().getStatusCode());
    }
  }

  @Override
  public void processTimeout(TimeoutEvent event) {
    count(408);
  }

  @Override
  public void processRequest(RequestEvent event) {}

  @Override
  public void processIOException(IOExceptionEvent event) {}

  @Override
  public void processTransactionTerminated(TransactionTerminatedEvent event) {}

  @Override
  public void processDialogTerminated(DialogTerminatedEvent event) {}
}
