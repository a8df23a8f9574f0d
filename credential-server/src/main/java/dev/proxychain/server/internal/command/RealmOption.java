package dev.proxychain.server.internal.command;

import dev.proxychain.runtime.cli.CommandLineOnly;
import dev.proxychain.server.internal.home.Home;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The realm that a user command works in. */
final class RealmOption {
  // In a settings file, realm is the one that init makes.
  @CommandLineOnly
  @Option(names = "--realm", paramLabel = "REALM", description = "Default: the realm of 'init'.")
  private @Nullable String realm;

  boolean isGiven() {
    return realm != null;
  }

  String in(Home home) {
    return realm != null ? realm : home.realm();
  }
}
