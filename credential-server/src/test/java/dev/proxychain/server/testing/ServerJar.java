package dev.proxychain.server.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.proxychain.server.internal.cli.HostPort;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The packaged jar, run as an operator runs it. Closing this kills what is still running. */
public final class ServerJar implements AutoCloseable {
  /** A running {@code serve}. */
  public record Serving(Process process, InetSocketAddress address, InetSocketAddress metrics) {}

  private static final Pattern READY = Pattern.compile("ready (\\S+) realm \\S+ metrics (\\S+)\\R");

  private final Path home;
  private final Path logs;
  private final List<Process> started = new ArrayList<>();

  /** Uses a home, and a folder for the output, inside this one. */
  public ServerJar(Path folder) throws IOException {
    home = folder.resolve("home");
    logs = Files.createDirectories(folder.resolve("logs"));
  }

  public Path home() {
    return home;
  }

  public Outcome run(String input, String... args) throws IOException {
    Process process = start(args);
    try (OutputStream in = process.getOutputStream()) {
      in.write(input.getBytes(UTF_8));
    }
    return new Outcome(Programs.waitFor(process), output(process, "out"), output(process, "err"));
  }

  /** Starts {@code serve} on free ports, and waits for its ready line. */
  public Serving serve() throws IOException {
    Process process = start("serve", "--listen=127.0.0.1:0", "--metrics=127.0.0.1:0");
    await()
        .atMost(Programs.PATIENCE)
        .until(() -> !process.isAlive() || output(process, "out").endsWith("\n"));
    Matcher ready = READY.matcher(output(process, "out"));
    assertThat(ready.matches()).as(output(process, "err")).isTrue();
    return new Serving(
        process,
        HostPort.resolve(HostPort.parse(ready.group(1))),
        HostPort.resolve(HostPort.parse(ready.group(2))));
  }

  /** Returns what a process has written to "out" or "err". */
  public String output(Process process, String stream) throws IOException {
    return Files.readString(logs.resolve(started.indexOf(process) + stream));
  }

  private Process start(String... args) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<String> command =
        new ArrayList<>(
            List.of(
                java,
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-jar",
                "target/credential-server.jar",
                "--home=" + home));
    command.addAll(List.of(args));
    Process process =
        new ProcessBuilder(command)
            .redirectOutput(logs.resolve(started.size() + "out").toFile())
            .redirectError(logs.resolve(started.size() + "err").toFile())
            .start();
    started.add(process);
    return process;
  }

  @Override
  public void close() {
    started.forEach(Programs::kill);
  }
}
