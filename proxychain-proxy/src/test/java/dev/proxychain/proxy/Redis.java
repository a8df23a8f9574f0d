package dev.proxychain.proxy;

import static dev.proxychain.testing.Programs.words;

import dev.proxychain.testing.Program;
import dev.proxychain.testing.Programs;
import java.io.IOException;
import java.util.List;

/**
 * A real server on loopback that saves nothing. {@code -Dredis.server} names another, as Valkey.
 */
final class Redis {
  private static final String SERVER = System.getProperty("redis.server", "redis-server");

  final int port = Programs.freePort();
  private final Programs programs;
  private final List<String> settings;
  private Program running;

  /** Takes lines of its configuration, in which PORT stands for its port. It is not started yet. */
  Redis(Programs programs, String... settings) throws IOException {
    this.programs = programs;
    this.settings = List.of(settings);
  }

  Redis start() {
    boolean sentinel = settings.stream().anyMatch(line -> line.startsWith("sentinel "));
    String text =
        String.join(
            "\n",
            "bind 127.0.0.1",
            "port PORT",
            sentinel ? "" : "save \"\"\ndbfilename PORT.rdb\nrepl-diskless-sync-delay 0",
            String.join("\n", settings));
    var file = programs.write(port + ".conf", text.replace("PORT", "" + port));
    running = programs.start(SERVER + " " + file + (sentinel ? " --sentinel" : ""));
    running.await(sentinel ? "\\+monitor" : "Ready to accept");
    return this;
  }

  void await(String logged) {
    running.await(logged);
  }

  void kill() {
    running.kill();
  }

  String address() {
    return "127.0.0.1:" + port;
  }

  /** Runs a command whose arguments hold no spaces, and returns the reply. */
  String ask(String command) {
    return programs
        .start(words("redis-cli -h 127.0.0.1 -p " + port + " " + command))
        .done()
        .strip();
  }
}
