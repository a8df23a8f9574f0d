package dev.proxychain.examples.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.testing.Program;
import dev.proxychain.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Debian's Kamailio. */
final class Kamailio {
  /** Where the settings in docs/upstreams.md listen. */
  static final String ADDRESS = "127.0.0.1:5080";

  private static final String ANNOUNCEMENT =
      """
      event_route[core:worker-one-init] { xwarn("serving\\n"); }
      """;

  private Kamailio() {}

  /** Returns the settings that operators are told to copy. */
  static String documentedSettings() throws IOException {
    String page = Files.readString(Path.of("../docs/upstreams.md"));
    Matcher block = Pattern.compile("(?s)```\\w*\\n(#!KAMAILIO.*?)```").matcher(page);
    assertThat(block.find()).as("Kamailio's settings are in the docs").isTrue();
    return block.group(1);
  }

  static Program start(Programs group, String settings) {
    group.write("kamailio.cfg", settings + ANNOUNCEMENT);
    // With one worker, an ACK and the BYE after it stay in order.
    Program kamailio = group.start("kamailio -DD -E -n 1 -f kamailio.cfg -Y . -w .");
    kamailio.await("serving$");
    return kamailio;
  }
}
