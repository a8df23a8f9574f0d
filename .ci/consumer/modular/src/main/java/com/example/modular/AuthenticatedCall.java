package com.example.modular;

import dev.proxychain.Authenticator;
import dev.proxychain.ClientAuthenticator;
import dev.proxychain.client.CredentialClient;
import dev.proxychain.jainsip.AuthenticatingClient;
import dev.proxychain.jainsip.ServerGuard;
import dev.proxychain.jainsip.header.StrictParserFactory;
import gov.nist.javax.sip.message.MessageFactoryImpl;
import gov.nist.javax.sip.message.ResponseExt;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.text.ParseException;
import java.time.Duration;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.sip.DialogTerminatedEvent;
import javax.sip.IOExceptionEvent;
import javax.sip.InvalidArgumentException;
import javax.sip.RequestEvent;
import javax.sip.ResponseEvent;
import javax.sip.SipException;
import javax.sip.SipFactory;
import javax.sip.SipListener;
import javax.sip.SipProvider;
import javax.sip.TimeoutEvent;
import javax.sip.TransactionTerminatedEvent;
import javax.sip.message.Request;
import javax.sip.message.Response;

/** Alice calls a guarded JAIN-SIP server, in an application on the module path. */
public final class AuthenticatedCall implements SipListener {
  private static final String INVITE =
      """
      INVITE sip:bob@127.0.0.1:%2$d SIP/2.0
      Via: SIP/2.0/UDP 127.0.0.1:%1$d;branch=z9hG4bK1
      Max-Forwards: 70
      From: <sip:alice@example.com>;tag=a
      To: <sip:bob@example.com>
      Call-ID: consumer
      CSeq: 1 INVITE
      Contact: <sip:alice@127.0.0.1:%1$d>
      Content-Length: 0

      """;

  private final CompletableFuture<String> caller = new CompletableFuture<>();
  private final CompletableFuture<ResponseEvent> finalResponse = new CompletableFuture<>();

  /** Takes the bundle's path and the credential server's port, and Alice's password as PASSWORD. */
  public static void main(String[] args) throws Exception {
    var call = new AuthenticatedCall();
    try (CredentialClient credentials =
        CredentialClient.builder()
            .bundle(Path.of(args[0]))
            .server("127.0.0.1", Integer.parseInt(args[1]))
            .start()) {
      Authenticator authenticator = Authenticator.builder().credentials(credentials).build();
      credentials.awaitReady(Duration.ofSeconds(30));
      SipProvider server = provider("server");
      server.addSipListener(ServerGuard.of(authenticator).protect(server.getSipStack(), call));

      var alice =
          ClientAuthenticator.builder("alice", "example.com")
              .password(System.getenv("PASSWORD"))
              .build();
      var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), portOf(server));
      var client = new AuthenticatingClient(alice, address);
      SipProvider phone = provider("phone");
      phone.addSipListener(client.wrap(call));
      String invite = INVITE.formatted(portOf(phone), portOf(server)).replace("\n", "\r\n");
      client.send(phone.getNewClientTransaction(new MessageFactoryImpl().createRequest(invite)));

      ResponseEvent answer = call.finalResponse.get(30, TimeUnit.SECONDS);
      System.out.println(
          answer.getResponse().getStatusCode() + " for " + call.caller.getNow("nobody"));
    }
    // JAIN-SIP leaves a thread running even after stop().
    System.exit(0);
  }

  private static SipProvider provider(String name) throws Exception {
    var properties = new Properties();
    properties.setProperty("javax.sip.STACK_NAME", name);
    properties.setProperty(StrictParserFactory.PROPERTY, StrictParserFactory.class.getName());
    var stack = SipFactory.getInstance().createSipStack(properties);
    int port;
    try (var probe = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
      port = probe.getLocalPort();
    }
    return stack.createSipProvider(stack.createListeningPoint("127.0.0.1", port, "udp"));
  }

  private static int portOf(SipProvider provider) {
    return provider.getListeningPoint("udp").getPort();
  }

  @Override
  public void processRequest(RequestEvent event) {
    Request request = event.getRequest();
    if (!request.getMethod().equals(Request.INVITE)) {
      return;
    }
    ServerGuard.user(event).ifPresent(user -> caller.complete(user + " by " + user.scheme()));
    try {
      var ok = (ResponseExt) new MessageFactoryImpl().createResponse(Response.OK, request);
      ok.getToHeader().setTag("b");
      ok.addHeader(
          SipFactory.getInstance()
              .createHeaderFactory()
              .createHeader("Contact", "<" + request.getRequestURI() + ">"));
      ((SipProvider) event.getSource()).getNewServerTransaction(request).sendResponse(ok);
    } catch (ParseException | SipException | InvalidArgumentException e) {
      finalResponse.completeExceptionally(e);
    }
  }

  @Override
  public void processResponse(ResponseEvent event) {
    if (event.getResponse().getStatusCode() >= Response.OK) {
      finalResponse.complete(event);
    }
  }

  @Override
  public void processTimeout(TimeoutEvent event) {}

  @Override
  public void processIOException(IOExceptionEvent event) {}

  @Override
  public void processTransactionTerminated(TransactionTerminatedEvent event) {}

  @Override
  public void processDialogTerminated(DialogTerminatedEvent event) {}
}
