package dev.proxychain.benchmarks.testbed.rig;

import dev.proxychain.benchmarks.testbed.load.Certificates;
import dev.proxychain.runtime.Failure;
import dev.proxychain.runtime.file.FileErrors;
import dev.proxychain.runtime.file.OwnerOnly;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** One run's folder, time limit and processes. None of them outlasts it, also after Ctrl-C. */
public final class Testbed implements AutoCloseable {
  public static final String LOOPBACK = "127.0.0.1";

  private static final int POLL_MILLIS = 20;

  private final Path serverJar;
  private final Path proxyJar;
  private final long deadline;
  private final PrintWriter progress;
  private final Path folder = Files.createTempDirectory("proxychain-testbed");
  private final Certificates certificates = new Certificates(folder.resolve("certificates"));
  private final Deque<AutoCloseable> parts = new ConcurrentLinkedDeque<>();
  private final List<String> proxyJvmOptions = new ArrayList<>();
  private final Thread onSignal = new Thread(this::closeParts, "clean-up");
  private Map<String, String> environment = Map.of();
  private boolean countsCompiler = true;
  private boolean skipsProxyWarmUp;

  public Testbed(Path serverJar, Path proxyJar, Duration limit, PrintWriter progress)
      throws IOException {
    this.serverJar = serverJar;
    this.proxyJar = proxyJar;
    this.deadline = System.nanoTime() + limit.toNanos();
    this.progress = progress;
    parts.push(() -> OwnerOnly.deleteTree(folder));
    Runtime.getRuntime().addShutdownHook(onSignal);
  }

  public static String jdkTool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }

  public static InetSocketAddress loopback(int port) {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
  }

  /** Listens on a free port of loopback. */
  public static ServerSocket listen() throws IOException {
    return new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
  }

  public static int freePort() throws IOException {
    try (var socket = listen()) {
      return socket.getLocalPort();
    }
  }

  public Path file(String name) {
    return folder.resolve(name);
  }

  public Certificates certificates() {
    return certificates;
  }

  public void say(String line) {
    progress.println(line);
  }

  /** Returns the part, which is closed before those that were added earlier. */
  public <T extends AutoCloseable> T own(T part) {
    parts.push(part);
    return part;
  }

  public Child start(String name, List<String> command) throws IOException {
    return own(new Child(this, name, command));
  }

  /** Adds variables to the environment of the processes that {@code launch} starts. */
  public <T> T withEnvironment(Map<String, String> variables, Callable<T> launch) throws Exception {
    environment = variables;
    try {
      return launch.call();
    } finally {
      environment = Map.of();
    }
  }

  Map<String, String> environment() {
    return environment;
  }

  Child startServerJar(String name, List<String> jvmOptions, List<String> args) throws IOException {
    return startJar(name, serverJar, jvmOptions, args);
  }

  public Child startProxyJar(int heapMegabytes, List<String> args) throws IOException {
    return startProxyJar(List.of("-Xmx" + heapMegabytes + "m"), args);
  }

  public Child startProxyJar(List<String> jvmOptions, List<String> args) throws IOException {
    List<String> all = new ArrayList<>(args);
    if (skipsProxyWarmUp && List.of("run", "identity").contains(args.get(0))) {
      all.add("--warm-up=0");
    }
    return startJar(
        "proxy",
        proxyJar,
        Stream.concat(jvmOptions.stream(), proxyJvmOptions.stream()).toList(),
        all);
  }

  /**
   * Makes each later {@code run} ready sooner and slower at first, for runs that judge no speed.
   */
  public void skipProxyWarmUp() {
    skipsProxyWarmUp = true;
  }

  /** Leaves the JIT compiler's threads out of the CPU of processes that are started from now on. */
  void ignoreCompiler() {
    countsCompiler = false;
  }

  boolean countsCompiler() {
    return countsCompiler;
  }

  /** Adds options for every proxy that is started from now on. */
  void addProxyJvmOptions(List<String> options) {
    proxyJvmOptions.addAll(options);
  }

  private Child startJar(String name, Path jar, List<String> jvmOptions, List<String> args)
      throws IOException {
    List<String> command = new ArrayList<>(List.of(jdkTool("java")));
    command.addAll(jvmOptions);
    command.addAll(List.of("-jar", jar.toString()));
    command.addAll(args);
    return start(name, command);
  }

  /** Lets time pass, but not past the run's time limit. */
  public void pause(Duration time) throws Exception {
    if (System.nanoTime() + time.toNanos() - deadline > 0) {
      throw new Failure("The run would not end in time. Raise --max-minutes.");
    }
    TimeUnit.NANOSECONDS.sleep(time.toNanos());
  }

  /** Waits for something, but not past the run's time limit. */
  public void await(String what, Callable<Boolean> condition) throws Exception {
    while (!condition.call()) {
      if (System.nanoTime() - deadline > 0) {
        throw new Failure("Gave up waiting for " + what + ". Raise --max-minutes.");
      }
      Thread.sleep(POLL_MILLIS);
    }
  }

  private synchronized void closeParts() {
    for (AutoCloseable part = parts.poll(); part != null; part = parts.poll()) {
      try {
        part.close();
      } catch (Exception e) {
        say("Could not clean up: " + FileErrors.describe(e));
      }
    }
  }

  @Override
  public void close() {
    closeParts();
    Runtime.getRuntime().removeShutdownHook(onSignal);
  }
}
