package dev.proxychain.examples.phone;

import dev.proxychain.runtime.cli.Foreground;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The {@code answer} command. */
@Command(name = "answer", description = "Stay registered and answer every call, with no media.")
public final class AnswerCommand extends PhoneCommand {
  // Short, so that the refreshes also hold a connection or a NAT mapping open.
  private static final Duration LIFETIME = Duration.ofMinutes(2);
  private static final int UNREGISTER_SECONDS = 2;

  @Option(
      names = "--calls",
      paramLabel = "N",
      description = "Exit once this many calls have ended (default: never).")
  int calls;

  private final AtomicInteger endedCalls = new AtomicInteger();
  private final CompletableFuture<Void> finished = new CompletableFuture<>();

  @Override
  public Integer call() throws Exception {
    atLeast("--calls", calls, 0);
    Phone.Builder builder = phone().answering(this::report);
    try (var foreground = new Foreground()) {
      Phone phone = foreground.own(builder.start());
      long refreshSeconds = register(phone);
      foreground.own(() -> CallCommand.happens(phone.register(Duration.ZERO), UNREGISTER_SECONDS));
      out().println("ready " + user + "@" + realm);
      while (!CallCommand.happens(finished, refreshSeconds)) {
        refreshSeconds = register(phone);
      }
    }
    return 0;
  }

  /** Returns the seconds until the next refresh. */
  private long register(Phone phone) {
    Outcome outcome = sending(() -> phone.register(LIFETIME)).join();
    Duration granted = phone.granted(require("Registration", outcome), LIFETIME);
    return Math.max(1, granted.toSeconds() / 2);
  }

  private void report(Call call) {
    out().println("answered " + call.caller());
    var unused =
        call.ended()
            .thenRun(
                () -> {
                  out().println("ended " + call.caller());
                  if (endedCalls.incrementAndGet() == calls) {
                    finished.complete(null);
                  }
                });
  }
}
