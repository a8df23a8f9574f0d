package dev.proxychain.server.internal.command;

import dev.proxychain.AccountKey;
import dev.proxychain.server.internal.account.AllowedScheme;
import dev.proxychain.server.internal.admin.UserFields;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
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

  private @Nullable AccountKey key;

  boolean isAbsent() {
    return !passwordOnStdin && !generateKey && schemes.isEmpty();
  }

  /** Checks the options, and reads the password or makes the key. */
  UserFields read(HomeCommand command) throws IOException {
    command.checkUsage(
        passwordOnStdin != generateKey, "Give either --password-stdin or --generate-key");
    if (passwordOnStdin) {
      return new UserFields()
          .password(command.readPassword())
          .schemes(schemes.isEmpty() ? null : schemes);
    }
    command.checkUsage(
        !schemes.contains(AllowedScheme.DIGEST),
        "Digest needs a password: use --password-stdin, or --schemes pc");
    key = AccountKey.generate();
    return new UserFields().key(key);
  }

  /** Prints the key, if one was made. Call it once the key is stored. */
  void printKey(PrintWriter out) {
    if (key != null) {
      out.println(key.toHex());
    }
  }
}
