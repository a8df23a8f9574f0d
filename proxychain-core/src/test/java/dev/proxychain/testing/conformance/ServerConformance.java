package dev.proxychain.testing.conformance;

import dev.proxychain.Authenticator;
import dev.proxychain.testing.TestIssuer;
import java.net.InetSocketAddress;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;

/**
 * The cases that every server-side adapter must pass, sent as raw bytes over loopback UDP. Extend
 * this and start the adapter as a proxy, stateful or not. One server serves all the cases.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class ServerConformance
    implements SchemeCases, RefusalCases, SyntaxCases, FlowCases {
  private final UdpPeer phone = new UdpPeer();
  private final UdpPeer callee = new UdpPeer();
  private Rig rig;

  /**
   * Starts a proxy that sends every request it admits, REGISTER included, to {@code nextHop}, and
   * relays the responses. It must not look up the Request-URI's host, which is example.com. It may
   * record its route.
   *
   * @return the proxy's UDP address, on 127.0.0.1
   */
  protected abstract InetSocketAddress start(Authenticator authenticator, InetSocketAddress nextHop)
      throws Exception;

  /** Stops the proxy. */
  protected abstract void stop() throws Exception;

  /** Returns what the stack hides from the adapter, which the adapter's manual must state. */
  protected Set<StackLimit> limits() {
    return Set.of();
  }

  @Override
  public final Rig rig() {
    return rig;
  }

  @BeforeAll
  final void startRig() throws Exception {
    // Long enough that no case sees a chain replaced.
    TestIssuer issuer = new TestIssuer().chainLength(2000);
    Authenticator authenticator = Authenticator.builder().credentials(issuer).build();
    rig = new Rig(issuer, phone, callee, start(authenticator, callee.address()), limits());
  }

  @AfterEach
  final void nothingLeaked() {
    rig.issuer.down(false);
    rig.issuer.release();
    rig.assertNothingLeaked();
  }

  @AfterAll
  final void stopRig() throws Exception {
    try (phone;
        callee) {
      stop();
    }
  }
}
