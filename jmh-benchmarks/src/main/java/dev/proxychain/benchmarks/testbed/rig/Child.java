package dev.proxychain.benchmarks.testbed.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.runtime.Failure;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A process of the testbed. What it writes to standard error is shown as progress. */
public final class Child implements AutoCloseable {
  private static final int MAX_LINES = 100_000;
  private static final int STOP_SECONDS = 30;

  private final Testbed testbed;
  private final String name;
  private final long started = System.nanoTime();
  private final Process process;
  private final CpuClock cpu;
  private final BlockingQueue<String> output = new LinkedBlockingQueue<>(MAX_LINES);
  private final BlockingQueue<String> errors = new LinkedBlockingQueue<>(MAX_LINES);
  private final List<Thread> readers;
  private volatile String lastError = "";

  public Child(Testbed testbed, String name, List<String> command) throws IOException {
    this.testbed = testbed;
    this.name = name;
    var builder = new ProcessBuilder(command);
    builder.environment().putAll(testbed.environment());
    this.process = builder.start();
    this.cpu = new CpuClock(process.toHandle(), testbed.countsCompiler());
    this.readers =
        List.of(
            read(process.inputReader(UTF_8), output::offer),
            read(process.errorReader(UTF_8), this::showError));
  }

  private static Thread read(BufferedReader stream, Consumer<String> lines) {
    return Daemon.start(
        "output",
        () -> {
          for (String line = stream.readLine(); line != null; line = stream.readLine()) {
            lines.accept(line);
          }
        });
  }

  private void showError(String line) {
    lastError = line;
    errors.offer(line);
    testbed.say("  " + name + ": " + line);
  }

  public Child withInput(String text) throws IOException {
    try (Writer in = process.outputWriter(UTF_8)) {
      in.write(text);
    }
    return this;
  }

  /** Returns the time since it was launched, so with the start of its JVM. */
  public Duration age() {
    return Duration.ofNanos(System.nanoTime() - started);
  }

  /** Returns the CPU time that it and its children have used. */
  public long cpuNanos() {
    return cpu.nanos();
  }

  public long pid() {
    return process.pid();
  }

  public String lastError() {
    return lastError;
  }

  /** Returns the lines of its standard error since the last take. */
  public List<String> takeErrors() {
    List<String> lines = new ArrayList<>();
    errors.drainTo(lines);
    return lines;
  }

  public boolean hasEnded() {
    return !process.isAlive() && readers.stream().noneMatch(Thread::isAlive);
  }

  /** Returns the words of its {@code ready} line, or nothing if it ends first. */
  public Optional<List<String>> readyOrEnded() throws Exception {
    testbed.await(name + " to be ready", () -> hasEnded() || readyLine().isPresent());
    return readyLine();
  }

  private Optional<List<String>> readyLine() {
    return output.stream()
        .filter(line -> line.startsWith("ready "))
        .findFirst()
        .map(line -> List.of(line.split(" ", -1)));
  }

  public List<String> awaitReady() throws Exception {
    return readyOrEnded().orElseThrow(this::failure);
  }

  public int awaitStatus() throws Exception {
    testbed.await(name + " to end", this::hasEnded);
    return process.exitValue();
  }

  /** Waits for it to succeed, and returns its output. */
  public String awaitOutput() throws Exception {
    if (awaitStatus() != 0) {
      throw failure();
    }
    return String.join("\n", output);
  }

  public Failure failure() {
    return new Failure(name + " ended with status " + process.exitValue() + ": " + lastError);
  }

  /** Returns the bytes of every object that a full collection leaves in this JVM's heap. */
  public long liveHeap() throws Exception {
    List<String> jcmd = List.of(Testbed.jdkTool("jcmd"), "" + process.pid(), "GC.class_histogram");
    String histogram = testbed.start("jcmd", jcmd).awaitOutput().strip();
    return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1));
  }

  /** Returns how many entries Linux lists for it: threads in "task", open files in "fd". */
  public long countOf(String procFolder) throws IOException {
    try (Stream<Path> entries = Files.list(Path.of("/proc", "" + pid(), procFolder))) {
      return entries.count();
    }
  }

  /** Returns the peak resident memory (VmHWM) of the largest of its processes. */
  public long peakResidentBytes() throws IOException {
    long kibibytes = 0;
    for (ProcessHandle one :
        Stream.concat(Stream.of(process.toHandle()), process.descendants()).toList()) {
      for (String line : Files.readAllLines(Path.of("/proc", "" + one.pid(), "status"))) {
        if (line.startsWith("VmHWM:")) {
          kibibytes = Math.max(kibibytes, Long.parseLong(line.replaceAll("\\D", "")));
        }
      }
    }
    return kibibytes << 10;
  }

  /** Sends it and its children a signal, such as STOP. */
  public void signal(String signal) throws Exception {
    String pids =
        Stream.concat(Stream.of(process.toHandle()), process.descendants())
            .map(one -> "" + one.pid())
            .collect(Collectors.joining(" "));
    testbed.start("kill", List.of("sh", "-c", "kill -" + signal + " " + pids)).awaitStatus();
  }

  /** Ends it and its children as {@code kill -9} does. */
  public void kill() {
    List<ProcessHandle> children = process.descendants().toList();
    process.toHandle().destroyForcibly();
    children.forEach(ProcessHandle::destroyForcibly);
    process.onExit().join();
  }

  @Override
  public void close() {
    process.toHandle().destroy();
    process.onExit().completeOnTimeout(process, STOP_SECONDS, TimeUnit.SECONDS).join();
    kill();
  }
}
