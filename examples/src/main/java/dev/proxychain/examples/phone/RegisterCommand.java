package dev.proxychain.examples.phone;

import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code register} command. */
@Command(
    name = "register",
    description = "Register once and exit, to test an account. To take calls, use answer.")
public final class RegisterCommand implements Callable<Integer> {
  @Mixin PhoneOptions options;

  @Option(
      names = "--expires",
      paramLabel = "SECONDS",
      description = "How long the binding lasts (default: ${DEFAULT-VALUE}).")
  int expires = 60;

  @Override
  public Integer call() throws Exception {
    if (expires < 0) {
      throw options.wrongUsage("--expires cannot be negative.");
    }
    Duration asked = Duration.ofSeconds(expires);
    try (Phone phone = options.phone().start()) {
      Outcome outcome = options.sending(() -> phone.register(asked)).get();
      Duration granted = phone.granted(options.require("Registration", outcome), asked);
      options
          .out()
          .printf("registered %s@%s for %d s%n", options.user, options.realm, granted.toSeconds());
    }
    return 0;
  }
}
