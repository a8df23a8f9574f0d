package dev.proxychain.server.internal.command;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where an account sends from, what it shows, and where it is reached. */
final class TrunkOptions {
  @Option(
      names = "--source",
      paramLabel = "CIDR",
      description = "An address or network that it may send from, and no other.")
  List<String> sources = new ArrayList<>();

  @Option(
      names = "--caller-id",
      paramLabel = "NUMBER",
      description = "Asserted when it shows a number that it does not own.")
  @Nullable String callerId;

  @Option(
      names = "--contact",
      paramLabel = "URI",
      description =
          "Where one with no secret is reached, such as sip:192.0.2.10:5060;transport=tcp.")
  @Nullable String contact;
}
