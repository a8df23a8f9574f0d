package dev.proxychain.server.testing;

import dev.proxychain.runtime.HostPort;
import dev.proxychain.testing.Program;
import dev.proxychain.testing.Programs;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.stream.Stream;

/** The packaged jar, run as an operator runs it. Closing this kills what is still running. */
public final class ServerJar implements AutoCloseable {
  /** A running {@code serve}. */
  public record Serving(Program program, InetSocketAddress address, InetSocketAddress metrics) {}

  private final Programs programs;
  private final String[] jvmOptions;

  /** Uses a home, and a folder for the output, inside this one. */
  public ServerJar(Path folder, String... jvmOptions) {
    this.jvmOptions = jvmOptions;
    programs = new Programs(folder);
  }

  public Path home() {
    return programs.file("home");
  }

  public Outcome run(String input, String... args) {
    Program program = start(args).input(input);
    return new Outcome(program.status(), program.out(), program.err());
  }

  /** Starts {@code serve} on free ports, and waits for its ready line. */
  public Serving serve(String... options) {
    Program program =
        start(
            Stream.concat(
                    Stream.of("serve", "--listen=127.0.0.1:0", "--metrics=127.0.0.1:0"),
                    Stream.of(options))
                .toArray(String[]::new));
    MatchResult ready = program.await("\\Aready (\\S+) realm \\S+ metrics (\\S+)\\R");
    return new Serving(
        program,
        HostPort.resolve(HostPort.parse(ready.group(1))),
        HostPort.resolve(HostPort.parse(ready.group(2))));
  }

  private Program start(String... args) {
    List<String> command = Programs.java(Path.of("target/credential-server.jar"), jvmOptions);
    command.add("--home=" + home());
    return programs.start(command, List.of(args));
  }

  @Override
  public void close() {
    programs.close();
  }
}
