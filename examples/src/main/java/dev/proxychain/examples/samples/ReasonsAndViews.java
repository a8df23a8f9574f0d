package dev.proxychain.examples.samples;

import dev.proxychain.Arrival;
import dev.proxychain.AuthenticationListener;
import dev.proxychain.Authenticator;
import dev.proxychain.Refusal;
import dev.proxychain.RefusalReason;
import dev.proxychain.RequestView;
import dev.proxychain.Verdict;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.Executor;

/** Learns why requests are refused, and checks one without a SIP stack. */
final class ReasonsAndViews {
  private ReasonsAndViews() {}

  static Authenticator counting(
      Authenticator.Builder builder, ConcurrentMap<RefusalReason, Integer> counts) {
    // sample: refusal-reasons
    var reasons =
        new AuthenticationListener() {
          @Override
          public void onRefusal(RequestView request, Refusal refusal) {
            counts.merge(refusal.reason(), 1, Integer::sum);
          }
        };
    var authenticator = builder.listener(reasons).build();
    // end
    return authenticator;
  }

  static CompletableFuture<Verdict> check(
      Authenticator authenticator, byte[] bytes, InetSocketAddress source, Executor executor) {
    // sample: parse-a-request
    RequestView request = RequestView.parse(bytes);
    CompletableFuture<Verdict> verdict =
        authenticator.authenticate(request, Arrival.from(source), executor);
    // end
    return verdict;
  }
}
