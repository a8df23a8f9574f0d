package dev.proxychain.proxy.routing;

import dev.proxychain.Header;
import dev.proxychain.Verdict;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.proxy.locate.Owner;
import dev.proxychain.proxy.reason.Reason;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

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

  /**
   * Answer it, unless it is an ACK. It goes no further.
   *
   * @param why it is refused, which only the operator learns; null for a success or a challenge
   * @param account the id of the account that the sender has proved or claimed, or empty
   */
  record Reply(
      int status, String reason, List<Header> headers, @Nullable Reason why, String account)
      implements RoutingDecision {
    public static final Reply INTERNAL_ERROR =
        refusal(Reason.INTERNAL_ERROR, 500, "Server Internal Error");
    public static final Reply TEMPORARILY_UNAVAILABLE =
        refusal(Reason.NOT_REGISTERED, 480, "Temporarily Unavailable");
    public static final Reply FLOW_FAILED = refusal(Reason.NOT_REGISTERED, 430, "Flow Failed");
    static final Reply INVALID_TOKEN = refusal(Reason.INVALID_TOKEN, 403, "Invalid Route Token");

    public Reply(int status, String reason, List<Header> headers) {
      this(status, reason, headers, null, "");
    }

    public Reply(int status, String reason) {
      this(status, reason, List.of());
    }

    public static Reply refusal(Reason why, int status, String reason) {
      return new Reply(status, reason, List.of(), why, "");
    }

    public static Reply of(Verdict.Rejection rejection) {
      return new Reply(rejection.status(), rejection.reason(), rejection.headers());
    }

    public static Reply badRequest(MalformedException cause) {
      return refusal(Reason.MALFORMED, 400, cause.problem());
    }

    /** Returns a 420 for these option tags. */
    public static Reply badExtension(List<String> tags) {
      return new Reply(
              420, "Bad Extension", List.of(new Header("Unsupported", String.join(", ", tags))))
          .because(Reason.UNSUPPORTED);
    }

    /** Returns a 503 that asks the sender to come back later. */
    public static Reply unavailable(Reason why, Duration retryAfter) {
      return of(new Verdict.Unavailable(retryAfter, null)).because(why);
    }

    public Reply because(Reason cause) {
      return new Reply(status, reason, headers, cause, account);
    }

    @Override
    public Reply from(String accountId) {
      return new Reply(status, reason, headers, why, accountId);
    }
  }

  /** Returns it with a note of who sent the request, in case that is refused. */
  default RoutingDecision from(String accountId) {
    return this;
  }

  /**
   * Wait: an account is being fetched. The request must stay unchanged until then.
   *
   * @param inAuthenticator whether the authenticator has it, which bounds those that wait for it
   */
  record Deferred(CompletableFuture<RoutingDecision> decision, boolean inAuthenticator)
      implements RoutingDecision {
    @Override
    public Deferred from(String accountId) {
      return new Deferred(decision.thenApply(late -> late.from(accountId)), inAuthenticator);
    }
  }
}
