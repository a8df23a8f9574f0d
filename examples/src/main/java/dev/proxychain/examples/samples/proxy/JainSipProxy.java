package dev.proxychain.examples.samples.proxy;

import static java.util.Objects.requireNonNull;

import dev.proxychain.Authenticator;
import dev.proxychain.jainsip.ServerGuard;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import javax.sip.SipListener;
import org.jspecify.annotations.Nullable;

/**
 * An authenticating SIP proxy. A request passes the {@link ServerGuard}, which authenticates it,
 * the {@link Router}, which decides where it may go, and the {@link ProxyListener}, which sends it.
 */
public final class JainSipProxy implements AutoCloseable {
  private final ProxyStack stack;

  private JainSipProxy(ProxyStack stack) {
    this.stack = stack;
  }

  /** Starts a proxy for the authenticator's users. */
  public static JainSipProxy start(ProxySettings settings, Authenticator authenticator)
      throws IOException {
    return launch(settings, requireNonNull(authenticator));
  }

  /** Starts a proxy that lets anyone register and call: a baseline for benchmarks. */
  public static JainSipProxy startWithoutAuthentication(ProxySettings settings) throws IOException {
    return launch(settings, null);
  }

  private static JainSipProxy launch(ProxySettings settings, @Nullable Authenticator authenticator)
      throws IOException {
    ProxyStack stack = ProxyStack.create(settings);
    try {
      var tokens = new Tokens();
      Set<String> ownHosts = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
      ownHosts.addAll(settings.hosts());
      if (authenticator != null) {
        ownHosts.add(authenticator.realm());
      }
      var registrar = new Registrar(ownHosts, Clock.systemUTC(), Registrar.MAX_ADDRESSES);
      var router = new Router(settings, ownHosts, authenticator == null, registrar, tokens);
      SipListener listener = new ProxyListener(stack, router, registrar, tokens, settings);
      if (authenticator != null) {
        ServerGuard.Builder guard =
            ServerGuard.builder(authenticator)
                .knownDialogs(router::isFromCallee)
                .exempt(router::isFromUpstreamInDialog);
        listener =
            (settings.stateless() ? guard.stateless() : guard).build().protect(stack, listener);
      }
      stack.listen(listener);
      return new JainSipProxy(stack);
    } catch (IOException | RuntimeException e) {
      stack.stop();
      throw e;
    }
  }

  /**
   * Returns the listeners with their real ports, and last any that the upstream's transport needed.
   */
  public List<Peer> listeners() {
    return stack.listeners();
  }

  @Override
  public void close() {
    stack.stop();
  }
}
