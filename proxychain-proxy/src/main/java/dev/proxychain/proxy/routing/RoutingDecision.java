package dev.proxychain.proxy.routing;

import dev.proxychain.Header;
import dev.proxychain.Verdict;
import java.time.Duration;
import java.util.List;

/** What an engine is to do with a request. */
public sealed interface RoutingDecision
    permits Admission, RoutingDecision.Register, RoutingDecision.Reply, RoutingDecision.Drop {

  /**
   * Hand it to the registrar.
   *
   * @param account who authenticated; empty if the proxy authenticates nobody
   * @param trusted whether it came through a trusted peer, whose Path is then honoured
   */
  record Register(String account, boolean trusted) implements RoutingDecision {}

  /** Answer it. It goes no further. */
  record Reply(int status, String reason, List<Header> headers) implements RoutingDecision {
    public Reply(int status, String reason) {
      this(status, reason, List.of());
    }

    public static Reply of(Verdict.Rejection rejection) {
      return new Reply(rejection.status(), rejection.reason(), rejection.headers());
    }

    /** Returns a 420 for these option tags. */
    public static Reply badExtension(List<String> tags) {
      return new Reply(
          420, "Bad Extension", List.of(new Header("Unsupported", String.join(", ", tags))));
    }

    /** Returns a 503 that asks the sender to come back later. */
    public static Reply unavailable(Duration retryAfter) {
      return of(new Verdict.Unavailable(retryAfter, null));
    }
  }

  /** Ignore it: it is an ACK that goes nowhere, and an ACK has no response. */
  record Drop() implements RoutingDecision {}
}
