package dev.proxychain.examples.phone;

import dev.proxychain.runtime.Failure;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.sip.SipException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code call} command. */
@Command(name = "call", description = "Place one call, with no media, and hang up.")
public final class CallCommand extends PhoneCommand {
  private static final int CANCEL_SECONDS = 2;

  @Parameters(paramLabel = "TARGET", description = "Such as bob, or sip:bob@example.com.")
  String target;

  @Option(
      names = "--duration",
      paramLabel = "SECONDS",
      description = "How long to stay on the line (default: ${DEFAULT-VALUE}).")
  int duration = 1;

  @Option(
      names = "--ring",
      paramLabel = "SECONDS",
      description = "How long to wait for an answer (default: ${DEFAULT-VALUE}).")
  int ring = 60;

  @Override
  public Integer call() throws Exception {
    atLeast("--duration", duration, 0);
    atLeast("--ring", ring, 1);
    try (Phone phone = phone().start()) {
      Call call = sending(() -> phone.call(target));
      awaitAnswer(call);
      out().println("answered");
      if (happens(call.ended(), duration)) {
        out().println("the other side hung up");
      } else {
        require("Hanging up", sending(call::hangUp).get());
        out().println("hung up");
      }
    }
    return 0;
  }

  private void awaitAnswer(Call call) throws SipException {
    if (!happens(call.setUp(), ring)) {
      call.cancel();
      // An answer can cross the CANCEL, and must then be hung up on like any other.
      if (!happens(call.setUp(), CANCEL_SECONDS) || !call.setUp().join().succeeded()) {
        throw new Failure("Nobody answered in " + ring + " s. Check --proxy, or raise --ring.");
      }
    }
    require("The call", call.setUp().join());
  }

  static boolean happens(CompletableFuture<?> event, long seconds) {
    return event.thenApply(any -> true).completeOnTimeout(false, seconds, TimeUnit.SECONDS).join();
  }
}
