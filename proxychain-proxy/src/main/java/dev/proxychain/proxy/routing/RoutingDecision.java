package dev.proxychain.proxy.routing;

import dev.proxychain.Header;
import dev.proxychain.Verdict;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.proxy.locate.Owner;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What the proxy is to do with a request. */
public sealed interface RoutingDecision
    permits Admission, RoutingDecision.Register, RoutingDecision.Reply, RoutingDecision.Deferred {

  /**
   * Hand it to the registrar.
   *
   * @param owner who authenticated; nobody if the proxy authenticates nobody
   * @param trusted whether it came through a trusted peer, whose Path is then honoured
   * @param aliases the account's, whose calls then reach the phone too
   */
  record Register(Owner owner, boolean trusted, List<String> aliases) implements RoutingDecision {}

  /** Answer it, unless it is an ACK. It goes no further. */
  record Reply(int status, String reason, List<Header> headers) implements RoutingDecision {
    public static final Reply INTERNAL_ERROR = new Reply(500, "Server Internal Error");
    public static final Reply TEMPORARILY_UNAVAILABLE = new Reply(480, "Temporarily Unavailable");
    public static final Reply FLOW_FAILED = new Reply(430, "Flow Failed");
    static final Reply INVALID_TOKEN = new Reply(403, "Invalid Route Token");

    public Reply(int status, String reason) {
      this(status, reason, List.of());
    }

    public static Reply of(Verdict.Rejection rejection) {
      return new Reply(rejection.status(), rejection.reason(), rejection.headers());
    }

    public static Reply badRequest(MalformedException cause) {
      return new Reply(400, cause.problem());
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

  /**
   * Wait: an account is being fetched. The request must stay unchanged until then.
   *
   * @param inAuthenticator whether the authenticator has it, which bounds those that wait for it
   */
  record Deferred(CompletableFuture<RoutingDecision> decision, boolean inAuthenticator)
      implements RoutingDecision {}
}
