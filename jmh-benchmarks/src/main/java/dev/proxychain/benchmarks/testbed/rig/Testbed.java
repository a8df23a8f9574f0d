package dev.proxychain.benchmarks.testbed.rig;

import dev.proxychain.server.internal.cli.Failure;
import dev.proxychain.server.internal.file.OwnerOnly;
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
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedDeque;

/** One run's folder, time limit and processes. None of them outlasts it, also after Ctrl-C. */
public final class Testbed implements AutoCloseable {
  public static final String LOOPBACK = "127.0.0.1";

  private static final int POLL_MILLIS = 20;

  private final Path serverJar;
  private final Path proxyJar;
  private final long deadline;
  private final PrintWriter progress;
  private final Path folder = Files.createTempDirectory("proxychain-testbed");
  private final Deque<AutoCloseable> parts = new ConcurrentLinkedDeque<>();
  private final Thread onSignal = new Thread(this::closeParts, "clean-up");

  public Testbed(Path serverJar, Path proxyJar, Duration limit, PrintWriter progress) throws IOException {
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

  public Child startServerJar(String name, int heapMegabytes, List<String> args) throws IOException {
    return startJar(name, serverJar, heapMegabytes, args);
  }

  public Child startProxyJar(int heapMegabytes, List<String> args) throws IOException {
    return startJar("proxy", proxyJar, heapMegabytes, args);
  }

  private Child startJar(String name, Path jar, int heapMegabytes, List<String> args)
      throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(jdkTool("java"), "-Xmx" + heapMegabytes + "m", "-jar", jar.toString()));
    command.addAll(args);
    return start(name, command);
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
        say("Could not clean up: " + Failure.describe(e));
      }
    }
  }

  @Override
  public void close() {
    closeParts();
    Runtime.getRuntime().removeShutdownHook(onSignal);
  }
}
