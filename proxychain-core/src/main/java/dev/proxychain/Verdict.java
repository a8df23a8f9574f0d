package dev.proxychain;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to do with a request: let it in, or send the response of a {@link Rejection}. The adapters
 * carry it out; with a stack of your own, you do.
 *
 * <pre>{@code
 * if (verdict instanceof Verdict.Accepted accepted) {
 *   route(request, accepted.user());
 * } else if (verdict instanceof Verdict.Rejection rejection) {
 *   respond(rejection.status(), rejection.reason(), rejection.headers());
 * }
 * }</pre>
 *
 * <p>Test for {@link Accepted}, and never for the absence of one kind of rejection. A verdict holds
 * only what the sender may learn; its {@link Refusal} has the reason.
 */
public sealed interface Verdict {

  /**
   * The request is authenticated, and its sender is entitled to it.
   *
   * @param user who sent it
   * @param retransmission whether this same datagram was accepted before. A stateless proxy
   *     forwards it again; anything else must not act on it twice.
   */
  record Accepted(AuthenticatedUser user, boolean retransmission) implements Verdict {}

  /** The request goes no further, and gets this response. */
  sealed interface Rejection extends Verdict {
    /** Returns the response's status code. */
    int status();

    /** Returns the response's reason phrase, which holds no text from the network. */
    String reason();

    /** Returns the headers to add to the response, in order. */
    List<Header> headers();
  }

  /**
   * The sender should try again with credentials.
   *
   * @param status 401 or 407
   * @param headers the challenges
   */
  record Challenge(int status, List<Header> headers) implements Rejection {
    @Override
    public String reason() {
      return status == 401 ? "Unauthorized" : "Proxy Authentication Required";
    }
  }

  /**
   * Trying again will not help.
   *
   * @param status 400 for a malformed request, otherwise 403
   * @param reason the reason phrase
   */
  record Refused(int status, String reason) implements Rejection {
    @Override
    public List<Header> headers() {
      return List.of();
    }
  }

  /**
   * The request could not be checked, usually because no credential can be had just now.
   *
   * @param retryAfter when to try again
   * @param cause what failed, for the log; null if a limit was reached
   */
  record Unavailable(Duration retryAfter, @Nullable Throwable cause) implements Rejection {
    @Override
    public int status() {
      return 503;
    }

    @Override
    public String reason() {
      return "Service Unavailable";
    }

    @Override
    public List<Header> headers() {
      return List.of(new Header("Retry-After", Long.toString(retryAfter.toSeconds())));
    }
  }
}
