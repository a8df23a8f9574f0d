package dev.proxychain.examples.phone;

import dev.proxychain.ChallengeOutcome;
import dev.proxychain.jainsip.AuthenticatingClient;
import dev.proxychain.runtime.cli.Terminal;
import javax.sip.ResponseEvent;
import javax.sip.message.Response;
import org.jspecify.annotations.Nullable;

/**
 * How a request ended.
 *
 * @param response the final response; null if none came
 * @param failure why a challenge was not answered, if that is what happened
 */
public record Outcome(@Nullable Response response, @Nullable ChallengeOutcome failure) {
  static final Outcome NO_RESPONSE = new Outcome(null, null);

  static Outcome of(ResponseEvent event) {
    return new Outcome(event.getResponse(), AuthenticatingClient.failure(event).orElse(null));
  }

  /** Returns the status code, which is 408 if no response came (RFC 3261 section 8.1.3.1). */
  public int status() {
    return response == null ? Response.REQUEST_TIMEOUT : response.getStatusCode();
  }

  /** Returns whether the status is 2xx. */
  public boolean succeeded() {
    return status() / 100 == 2;
  }

  @Override
  public String toString() {
    if (response == null) {
      return "no response";
    }
    return failure == null
        ? status() + " " + Terminal.printable(response.getReasonPhrase())
        : failure.message();
  }
}
