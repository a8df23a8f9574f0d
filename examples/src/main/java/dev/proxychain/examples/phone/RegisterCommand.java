package dev.proxychain.examples.phone;

import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The {@code register} command. */
@Command(
    name = "register",
    description = "Register once and exit, to test an account. To take calls, use answer.")
public final class RegisterCommand extends PhoneCommand {

  @Option(
      names = "--expires",
      paramLabel = "SECONDS",
      description = "How long the binding lasts (default: ${DEFAULT-VALUE}).")
  int expires = 60;

  @Override
  public Integer call() throws Exception {

    Duration asked = Duration.ofSeconds(atLeast("--expires", expires, 0));
    try (Phone phone = phone().start()) {
      Outcome outcome = sending(() -> phone.register(asked)).get();
      Duration granted = phone.granted(require("Registration", outcome), asked);
      out().printf("registered %s@%s for %d s%n", user, realm, granted.toSeconds());
    }
    return 0;
  }
}
