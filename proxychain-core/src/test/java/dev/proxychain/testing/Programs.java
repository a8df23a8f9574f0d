package dev.proxychain.testing;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Runs external programs in a test's own folder. A missing program fails the test, and closing this
 * kills whatever still runs. Programs get a bare environment, so no HTTP proxy and no settings from
 * the user's home reach them.
 */
public final class Programs implements AutoCloseable {
  // Debian keeps servers in sbin, which an ordinary user's PATH lacks.
  private static final String PATH = System.getenv("PATH") + File.pathSeparator + "/usr/sbin";

  private final Path folder;
  private final List<Program> started = new ArrayList<>();
  private List<String> launcher = List.of();

  public Programs(Path folder) {
    this.folder = folder.toAbsolutePath();
  }

  /**
   * Runs programs in a Linux network namespace that has only a loopback interface. They reach
   * nothing but each other, whatever they bind, and every port is free. It does not need root.
   */
  public static Programs isolated(Path folder) {
    return inNamespace(folder, "--net", "ip link set lo up");
  }

  /** Runs programs that see a file system of this size at {@code disk}. It does not need root. */
  public static Programs withSmallDisk(Path folder, int megabytes) {
    String mount = "mkdir disk && mount -t tmpfs -o size=" + megabytes + "m tmpfs disk";
    return inNamespace(folder, "--mount", mount);
  }

  private static Programs inNamespace(Path folder, String kind, String setUp) {
    var programs = new Programs(folder);
    String script = setUp + " && echo isolated && exec cat";
    Program holder =
        programs.start(List.of("unshare", "--user", "--map-root-user", kind, "sh", "-c", script));
    holder.await("^isolated$");
    programs.launcher =
        List.of(
            locate("nsenter"),
            "--user",
            kind,
            "--preserve-credentials",
            "--target=" + holder.pid());
    return programs;
  }

  /** Returns a group on the same network, with its own folder, that can be closed earlier. */
  public Programs beside(Path otherFolder) {
    var programs = new Programs(otherFolder);
    programs.launcher = launcher;
    return programs;
  }

  /** Returns a TCP port of loopback that is free now, for a program that cannot pick its own. */
  public static int freePort() throws IOException {
    try (var probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return probe.getLocalPort();
    }
  }

  /** Splits a command line whose arguments hold no spaces. */
  public static List<String> words(String commandLine) {
    return List.of(commandLine.strip().split("\\s+"));
  }

  /** Returns a modifiable command that runs a jar on this JDK, set to start quickly. */
  public static List<String> java(Path jar, String... jvmOptions) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.addAll(List.of(jvmOptions));
    command.addAll(List.of("-jar", jar.toAbsolutePath().toString()));
    return command;
  }

  /** Starts a command line whose arguments hold no spaces. */
  public Program start(String commandLine) {
    return start(words(commandLine));
  }

  /** Starts a command, with more arguments after it. */
  public Program start(List<String> command, List<String> arguments) {
    return start(Stream.concat(command.stream(), arguments.stream()).toList());
  }

  public Program start(List<String> command) {
    List<String> whole = new ArrayList<>(launcher);
    if (launcher.contains("--mount")) {
      // Entering a mount namespace would otherwise leave the folder.
      whole.add("--wd");
    }
    whole.add(locate(command.get(0)));
    whole.addAll(command.subList(1, command.size()));
    var builder = new ProcessBuilder(whole).directory(folder.toFile());
    builder.environment().clear();
    builder.environment().putAll(Map.of("PATH", PATH, "HOME", "" + folder, "LANG", "C.UTF-8"));
    try {
      Path logs = Files.createDirectories(folder.resolve("logs"));
      Path out = Files.createTempFile(logs, started.size() + "-", ".out");
      Path err = Files.createTempFile(logs, started.size() + "-", ".err");
      Process process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
      var program = new Program(command, process, out, err);
      started.add(program);
      return program;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns all that it has started, running or not. */
  public List<Program> started() {
    return List.copyOf(started);
  }

  public Path file(String name) {
    return folder.resolve(name);
  }

  /** Writes a file in the folder, or below it. */
  public Path write(String name, String text) {
    try {
      Files.createDirectories(file(name).getParent());
      return Files.writeString(file(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String locate(String program) {
    if (Path.of(program).isAbsolute()) {
      return program;
    }
    return Stream.of(PATH.split(File.pathSeparator))
        .map(directory -> Path.of(directory, program))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(() -> new AssertionError(program + " is missing. .ci/run lists the packages."))
        .toString();
  }

  @Override
  public void close() {
    started.forEach(Program::kill);
  }
}
