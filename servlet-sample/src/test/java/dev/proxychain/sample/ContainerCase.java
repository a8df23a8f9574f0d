package dev.proxychain.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.proxychain.Authenticator;
import dev.proxychain.Scheme;
import dev.proxychain.servlet.RequestHandler;
import dev.proxychain.servlet.ServletAuthenticator;
import dev.proxychain.testing.TestIssuer;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.Caller;
import dev.proxychain.testing.conformance.UdpPeer;
import dev.proxychain.testing.conformance.WireMessage;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;

/** Tests that each get a fresh {@link PlainServlet}, which proxies to a callee, and fresh peers. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ContainerCase {
  /** What the application was given, as a method and a user. */
  final List<String> seen = new CopyOnWriteArrayList<>();

  Container container;
  TestIssuer issuer;
  Authenticator core;
  UdpPeer phone;
  UdpPeer callee;
  Caller alice;

  boolean guarded() {
    return true;
  }

  @BeforeAll
  void startContainer() throws Exception {
    container = new Container(guarded());
  }

  @BeforeEach
  void deploy() throws Exception {
    seen.clear();
    issuer = new TestIssuer().user("alice", "secret");
    core = Authenticator.builder().credentials(issuer).build();
    phone = new UdpPeer();
    callee = new UdpPeer();
    alice = caller("alice", "secret", Scheme.PROXYCHAIN);
    PlainServlet.agent = null;
    PlainServlet.authenticator = ServletAuthenticator.builder(core).build();
    application(ScriptedServlet.proxyingTo(callee.address()));
    container.deploy(PlainServlet.class, Map.of());
  }

  @AfterEach
  void undeploy() {
    container.undeploy();
    PlainServlet.authenticator.close();
    phone.close();
    callee.close();
  }

  @AfterAll
  void stopContainer() throws Exception {
    container.close();
  }

  void configure(UnaryOperator<ServletAuthenticator.Builder> settings) {
    PlainServlet.authenticator.close();
    PlainServlet.authenticator = settings.apply(ServletAuthenticator.builder(core)).build();
  }

  void application(RequestHandler handler) {
    PlainServlet.application =
        request -> {
          String user = ServletAuthenticator.user(request).map(String::valueOf).orElse("nobody");
          seen.add(request.getMethod() + " from " + user);
          handler.handle(request);
        };
  }

  Caller caller(String username, String password, Scheme scheme) {
    return new Caller(phone, container.address(), username, password, scheme);
  }

  void send(TextRequest request) {
    phone.send(request.text(), container.address());
  }

  WireMessage exchange(TextRequest request) {
    return phone.exchange(request, container.address());
  }

  /** Returns once the container's one thread has finished with everything sent before. */
  void letContainerCatchUp() {
    assertThat(exchange(phone.request("OPTIONS", "nobody")).status()).isIn(401, 407);
  }

  static void eventually(Callable<Boolean> condition) {
    await().atMost(UdpPeer.PATIENCE).until(condition);
  }
}
