package dev.proxychain.server.internal.command;

import dev.proxychain.runtime.cli.CommandLineOnly;
import dev.proxychain.server.internal.home.Home;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The realm that a command on many accounts works in, or all of them. */
final class RealmScope {
  @Mixin private RealmOption realm;

  @CommandLineOnly
  @Option(names = "--all-realms", description = "Every realm. An import adds those that are new.")
  private boolean all;

  /** Returns whether it is all of them. Call it before the home is opened. */
  boolean isAll(HomeCommand command) {
    command.checkUsage(!all || !realm.isGiven(), "Give either --realm or --all-realms");
    return all;
  }

  /** Returns the one realm, which with {@code --all-realms} is the default one. */
  String in(Home home) {
    return realm.in(home);
  }
}
