package dev.proxychain.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.Authenticator;
import dev.proxychain.internal.support.SupportDesk;
import dev.proxychain.proxy.transport.Endpoint;
import dev.proxychain.testing.TestIssuer;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.UdpPeer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A proxy and its peers on loopback, all closed after each test. */
public final class Lab implements AfterEachCallback {
  public static final String PASSWORD = "secret";

  final MeterRegistry metrics = new SimpleMeterRegistry();
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private SipProxy proxy;

  public <T extends AutoCloseable> T own(T part) {
    opened.push(part);
    return part;
  }

  /** Returns settings for a proxy on a free UDP port, with the accounts alice, bob and carol. */
  ProxyBuilder settings() {
    return settings(0);
  }

  ProxyBuilder settings(int port) {
    var issuer = new TestIssuer();
    Stream.of("alice", "bob", "carol").forEach(user -> issuer.user(user, PASSWORD));
    return SipProxy.builder()
        .listen("udp://127.0.0.1:" + port)
        .authentication(Authenticator.builder().credentials(issuer))
        // With one worker, messages are handled in the order in which they were sent.
        .threads(1)
        // Few mock peers expect a probe among their messages.
        .probeInterval(Duration.ofHours(1))
        .tokenKey(new byte[16])
        .metrics(metrics);
  }

  SipProxy start(ProxyBuilder settings) throws IOException {
    proxy = own(settings.start());
    return proxy;
  }

  SupportDesk desk() {
    return proxy.desk();
  }

  InetSocketAddress address() {
    return proxy.address();
  }

  /** Returns the address of the proxy's last listener. */
  InetSocketAddress lastListener() {
    Endpoint last = proxy.endpoints().get(proxy.endpoints().size() - 1);
    return new InetSocketAddress(last.host(), last.port());
  }

  public UdpPeer peer() {
    return own(new UdpPeer());
  }

  NatPhone phone(String user) {
    return new NatPhone(peer(), address(), user);
  }

  /** Returns a phone that speaks over this connection. */
  NatPhone phone(String user, Socket connection) throws IOException {
    UdpPeer peer = peer();
    return new NatPhone(peer, own(new Bridge(connection, peer)).address(), user);
  }

  static String url(UdpPeer peer) {
    return "udp://" + peer.hostPort();
  }

  /** Returns once the peer has everything that the proxy had reason to send it before. */
  static void flush(UdpPeer peer, InetSocketAddress proxy) {
    TextRequest ping = peer.request("OPTIONS", "x").replace("OPTIONS sip:bob@", "OPTIONS sip:");
    assertThat(peer.exchange(ping, proxy).status()).isEqualTo(200);
  }

  @Override
  public void afterEach(ExtensionContext context) throws Exception {
    while (!opened.isEmpty()) {
      opened.pop().close();
    }
    // JUnit keeps some test instances, and a proxy with full tables is large.
    proxy = null;
    metrics.clear();
  }
}
