package dev.proxychain.sample;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.ClientAuthenticator;
import dev.proxychain.jainsip.AuthenticatingClient;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.UdpPeer;
import gov.nist.javax.sip.SipStackImpl;
import gov.nist.javax.sip.message.MessageFactoryImpl;
import java.lang.reflect.Proxy;
import java.net.InetSocketAddress;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import javax.sip.Dialog;
import javax.sip.ResponseEvent;
import javax.sip.SipListener;
import javax.sip.SipProvider;
import javax.sip.message.Request;

/** A JAIN-SIP user agent with the Proxychain plug-in, which calls Bob through a proxy. */
final class JainSipPhone implements AutoCloseable {
  private final BlockingQueue<ResponseEvent> finalResponses = new LinkedBlockingQueue<>();
  private final int port = UdpPeer.freeAddress().getPort();
  private final String username;
  private final InetSocketAddress proxy;
  private final SipStackImpl stack;
  private final SipProvider provider;
  private final AuthenticatingClient client;

  JainSipPhone(String username, String password, InetSocketAddress proxy) throws Exception {
    this.username = username;
    this.proxy = proxy;
    var properties = new Properties();
    properties.setProperty("javax.sip.STACK_NAME", username);
    stack = new SipStackImpl(properties);
    provider = stack.createSipProvider(stack.createListeningPoint("127.0.0.1", port, "udp"));
    client =
        new AuthenticatingClient(
            ClientAuthenticator.builder(username, "example.com").password(password).build(), proxy);
    provider.addSipListener(client.wrap(finalResponseListener()));
  }

  /** Places a call and hangs up. */
  void call() throws Exception {
    TextRequest invite =
        TextRequest.of("INVITE", username, UUID.randomUUID().toString())
            .replace(":5070", ":" + port)
            .with("Route", "<sip:127.0.0.1:" + proxy.getPort() + ";lr>");
    ResponseEvent ok = succeed(new MessageFactoryImpl().createRequest(invite.text()));
    Dialog dialog = ok.getDialog();
    dialog.sendAck(client.createAck(ok));
    succeed(dialog.createRequest("BYE"));
  }

  private ResponseEvent succeed(Request request) throws Exception {
    client.send(provider.getNewClientTransaction(request));
    ResponseEvent event = finalResponses.poll(UdpPeer.PATIENCE.toSeconds(), TimeUnit.SECONDS);
    assertThat(event).as("the response to " + request.getMethod()).isNotNull();
    assertThat(event.getResponse().getStatusCode()).isEqualTo(200);
    return event;
  }

  private SipListener finalResponseListener() {
    return (SipListener)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {SipListener.class},
            (self, method, arguments) -> {
              if (arguments[0] instanceof ResponseEvent event
                  && event.getResponse().getStatusCode() >= 200) {
                finalResponses.add(event);
              }
              return null;
            });
  }

  @Override
  public void close() {
    stack.stop();
  }
}
