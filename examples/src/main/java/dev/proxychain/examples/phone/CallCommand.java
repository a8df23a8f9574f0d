package dev.proxychain.examples.phone;

import dev.proxychain.runtime.Failure;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.sip.SipException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code call} command. */
@Command(name = "call", description = "Place one call, with no media, and hang up.")
public final class CallCommand implements Callable<Integer> {
  private static final int CANCEL_SECONDS = 2;

  @Mixin PhoneOptions options;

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
    if (duration < 0 || ring < 1) {
      throw options.wrongUsage("--duration is at least 0, and --ring at least 1.");
    }
    try (Phone phone = options.phone().start()) {
      Call call = options.sending(() -> phone.call(target));
      awaitAnswer(call);
      options.out().println("answered");
      if (happens(call.ended(), duration)) {
        options.out().println("the other side hung up");
      } else {
        options.require("Hanging up", options.sending(call::hangUp).get());
        options.out().println("hung up");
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
    options.require("The call", call.setUp().join());
  }

  static boolean happens(CompletableFuture<?> event, long seconds) {
    return event.thenApply(any -> true).completeOnTimeout(false, seconds, TimeUnit.SECONDS).join();
  }
}
