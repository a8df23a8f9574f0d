package dev.proxychain.proxy.routing;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.proxychain.Authenticator;
import dev.proxychain.RequestView;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.proxy.locate.LocationService;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Sender;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a request is let through, and to where. A request that has no {@link TrustLevel}
 * is challenged or refused, and goes nowhere. Thread-safe. Of a call it remembers only that a phone
 * has moved.
 */
public final class Router {
  final ProxyConfig site;
  final Tokens tokens;
  final @Nullable Authenticator authenticator;
  final LocationService locations;
  final boolean allowsInbound;
  final Reconnections reconnections;
  private final Rewriter rewriter;

  /**
   * Creates a policy.
   *
   * @param key for tokens; they stay valid as long as it stays the same
   * @param authenticator null to challenge nothing, which leaves every method exempt
   * @param allowsInbound whether other domains may reach registered phones
   * @param isConnected whether a TCP or TLS flow has an open connection
   */
  public Router(
      ProxyConfig site,
      byte[] key,
      @Nullable Authenticator authenticator,
      LocationService locations,
      boolean allowsInbound,
      Predicate<Flow> isConnected) {
    this.site = site;
    this.tokens = Tokens.under(key, site.listeners());
    this.authenticator = authenticator;
    this.locations = locations;
    this.allowsInbound = allowsInbound;
    this.reconnections = new Reconnections(isConnected, tokens.dialogs());
    this.rewriter =
        new Rewriter(
            site, tokens, authenticator == null ? value -> false : authenticator::isOwnCredentials);
  }

  /**
   * Rules on a request. It never blocks, and the result never completes exceptionally.
   *
   * <p>The result is complete on return unless a credential must be fetched. The work then goes on
   * through {@code executor}, and the request must stay unchanged until it ends.
   *
   * @param message gives the bytes that arrived, by which a UDP retransmission is recognised
   */
  public CompletableFuture<RoutingDecision> decide(
      RequestView request, Sender sender, Supplier<ByteBuffer> message, Executor executor) {
    CompletableFuture<RoutingDecision> ruling;
    try {
      ruling = new Hearing(this, request, sender, message, executor).rule();
    } catch (MalformedException e) {
      ruling = completedFuture(new RoutingDecision.Reply(400, e.problem()));
    } catch (RuntimeException e) {
      ruling = CompletableFuture.failedFuture(e);
    }
    boolean ack = request.method().equals("ACK");
    return ruling
        .exceptionally(failure -> new RoutingDecision.Reply(500, "Server Internal Error"))
        .thenApply(
            result ->
                ack && result instanceof RoutingDecision.Reply
                    ? new RoutingDecision.Drop()
                    : result);
  }

  public Rewriter rewriter() {
    return rewriter;
  }

  /**
   * Returns where a response goes, given its top Via, or null if it answers no request of ours.
   *
   * @param sequence the CSeq number
   */
  public @Nullable Flow wayBack(
      String viaHost, int viaPort, String branch, String callId, long sequence) {
    return site.listeners().hasSentBy(viaHost, viaPort)
        ? tokens.branches().wayBack(branch, callId, Long.toString(sequence))
        : null;
  }
}
