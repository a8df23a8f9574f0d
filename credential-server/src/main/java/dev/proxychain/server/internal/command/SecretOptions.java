package dev.proxychain.server.internal.command;

import dev.proxychain.server.internal.account.AllowedScheme;
import java.util.EnumSet;
import java.util.Set;
import picocli.CommandLine.Option;

/** The options that give an account its secret. */
final class SecretOptions {
  @Option(names = "--password-stdin", description = "Read the password from standard input.")
  private boolean passwordOnStdin;

  @Option(
      names = "--generate-key",
      description = "Print a random key, which cannot be guessed but allows Proxychain only.")
  private boolean generateKey;

  @Option(
      names = "--schemes",
      split = ",",
      paramLabel = "SCHEME",
      description = "pc, digest or both. A new account with a password allows both.")
  private Set<AllowedScheme> schemes = EnumSet.noneOf(AllowedScheme.class);

  /** Checks the options, and returns whether they ask for a key rather than a password. */
  boolean wantsKey(HomeCommand command) {
    if (passwordOnStdin == generateKey) {
      throw command.wrongUsage("Give either --password-stdin or --generate-key");
    }
    if (generateKey && schemes.contains(AllowedScheme.DIGEST)) {
      throw command.wrongUsage("Digest needs a password: use --password-stdin, or --schemes pc");
    }
    return generateKey;
  }

  /** Returns the schemes named, which may be none. */
  Set<AllowedScheme> schemes() {
    return schemes;
  }
}
