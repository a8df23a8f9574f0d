package dev.proxychain.examples.deployment;

import static dev.proxychain.testing.Programs.words;

import dev.proxychain.testing.Program;
import dev.proxychain.testing.Programs;
import java.nio.file.Path;
import java.util.List;

/** An operator's installation: the two packaged jars, the accounts alice and bob, and one proxy. */
final class Installation {
  static final String REALM = "example.com";
  static final String WRONG_PASSWORD = "not-the-password";

  static final Path SERVER_JAR = Path.of("../credential-server/target/credential-server.jar");
  static final Path PROXY_JAR = Path.of("target/proxychain-proxy.jar");

  private final Programs programs;
  private final String[] jvmOptions;
  private final Program server;
  private final String serverAddress;

  /** Installs it, and leaves the credential server running. */
  Installation(Programs programs, String... jvmOptions) {
    this.programs = programs;
    this.jvmOptions = jvmOptions.clone();
    admin("init --realm " + REALM).done();
    admin("proxy add edge --out edge.bundle").done();
    // alice is preloaded, and bob is fetched on demand.
    admin("user add alice --password-stdin --proxy edge").input(passwordOf("alice")).done();
    server = admin("serve --listen 127.0.0.1:0 --metrics 127.0.0.1:0 --admin 127.0.0.1:0");
    serverAddress = server.await("^ready (\\S+) ").group(1);
    admin("user add bob --password-stdin").input(passwordOf("bob")).done();
  }

  static String passwordOf(String user) {
    return "correct-horse-" + user;
  }

  /**
   * Makes a self-signed certificate in the group's folder, and returns the options that name it.
   */
  static String certify(Programs group) {
    group
        .start(
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
                + " -subj /CN=example.com -keyout key.pem -out cert.pem")
        .done();
    return " --tls-cert cert.pem --tls-key key.pem";
  }

  Programs programs() {
    return programs;
  }

  Program server() {
    return server;
  }

  /** Starts a command of the credential server's jar. */
  Program admin(String command) {
    return programs.start(Programs.java(SERVER_JAR, jvmOptions), words(command + " --home home"));
  }

  /** Starts {@code run} in the group, and waits until it is ready. */
  Program proxy(Programs group, String options) {
    return proxy(group, "run", options);
  }

  /** The same, with another command that takes a bundle. */
  Program proxy(Programs group, String name, String options) {
    List<String> run =
        List.of(name, "--bundle", "" + programs.file("edge.bundle"), "--server", serverAddress);
    List<String> command = Programs.java(PROXY_JAR, jvmOptions);
    command.addAll(run);
    if (name.equals("run")) {
      command.add("--warm-up=0");
    }
    Program proxy = group.start(command, words(options));
    proxy.await("^ready .*\\n");
    return proxy;
  }

  /** Starts {@code register}, {@code call} or {@code answer} in the group. */
  Program userAgent(Programs group, String command, String user, String secret) {
    String source = command.contains("--key-stdin") ? "" : " --password-stdin";
    List<String> arguments = words(command + source + " --user " + user + " --realm " + REALM);
    return group.start(Programs.java(PROXY_JAR, jvmOptions), arguments).input(secret + "\n");
  }
}
