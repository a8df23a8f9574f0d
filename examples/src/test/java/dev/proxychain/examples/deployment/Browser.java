package dev.proxychain.examples.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.testing.Program;
import dev.proxychain.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Debian's Chromium with a JsSIP phone on its one page. Run it only on an isolated network. */
final class Browser {
  private static final Path JSSIP = Path.of("target/jssip/jssip.js");
  private static final Path PAGE = Path.of("src/test/resources/browser/phone.html");

  static final String HEADLESS =
      """
      --headless --disable-gpu --no-first-run --no-proxy-server --disable-quic
      --disable-background-networking --disable-component-update --disable-sync
      """;
  // It is root in the network's namespace, where its sandbox does not start.
  private static final String COMMAND =
      """
      chromium %s --no-sandbox --enable-logging=stderr
      --ignore-certificate-errors --allow-loopback-in-peer-connection
      --use-fake-device-for-media-stream --use-fake-ui-for-media-stream --mute-audio
      """
          .formatted(HEADLESS);
  static final String NO_DNS = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1";

  private Browser() {}

  /** Opens the page, and waits until it has registered. {@code more} is added to its query. */
  static Program registered(Programs group, String server, String user, String more)
      throws IOException {
    assertThat(JSSIP).as("what .ci/jssip/bundle makes").exists();
    group.write(user + "/jssip.js", Files.readString(JSSIP));
    Path page = group.write(user + "/phone.html", Files.readString(PAGE));
    String url =
        "%s?server=%s&address=sip:%s@%s&password=%s%s"
            .formatted(
                page.toUri(),
                server,
                user,
                Installation.REALM,
                Installation.passwordOf(user),
                more);
    String profile = "--user-data-dir=" + group.file(user + "/profile");
    Program browser = group.start(Programs.words(COMMAND), List.of(NO_DNS, profile, url));
    assertThat(browser.await("phone: (registered|refused.*?)\\.").group(1)).isEqualTo("registered");
    return browser;
  }

  /** Waits for the end of its call, and returns all that the page has reported. */
  static List<String> eventsOfCall(Program browser) {
    browser.await("phone: (ended|failed)");
    return Pattern.compile("phone: (.*?)\\.")
        .matcher(browser.err())
        .results()
        .map(event -> event.group(1))
        .toList();
  }
}
