package dev.proxychain.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A process that {@link Programs} has started. A failed assertion quotes its output. */
public final class Program {
  /** Long enough for a JVM on a loaded machine. */
  public static final Duration PATIENCE = Duration.ofMinutes(3);

  private static final long POLL_MILLIS = 20;

  private final List<String> command;
  private final Process process;
  private final Path out;
  private final Path err;

  Program(List<String> command, Process process, Path out, Path err) {
    this.command = command;
    this.process = process;
    this.out = out;
    this.err = err;
  }

  /** Gives it this as all of its standard input. */
  public Program input(String text) {
    try (OutputStream in = process.getOutputStream()) {
      in.write(text.getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(toString(), e);
    }
    return this;
  }

  /** Types one line, and leaves its standard input open. */
  public void type(String line) {
    try {
      process.getOutputStream().write((line + "\n").getBytes(UTF_8));
      process.getOutputStream().flush();
    } catch (IOException e) {
      throw new UncheckedIOException(toString(), e);
    }
  }

  /** Waits until it has printed a match on either stream. {@code ^} and {@code $} match lines. */
  public MatchResult await(String regex) {
    Pattern pattern = Pattern.compile(regex, Pattern.MULTILINE);
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (true) {
      boolean ended = endsWithin(POLL_MILLIS);
      Matcher matcher = pattern.matcher(output());
      if (matcher.find()) {
        return matcher.toMatchResult();
      }
      if (ended || System.nanoTime() - deadline > 0) {
        throw new AssertionError("Expected \"" + regex + "\" from " + this);
      }
    }
  }

  /** Waits for it to end, and returns its exit status. */
  public int status() {
    if (!endsWithin(PATIENCE.toMillis())) {
      kill();
      throw new AssertionError("It did not end: " + this);
    }
    return process.exitValue();
  }

  /** Waits for it to end with this exit status. */
  public Program exits(int expected) {
    assertThat(status()).as(() -> "the exit status of " + this).isEqualTo(expected);
    return this;
  }

  /** Waits for it to succeed, and returns its standard output. */
  public String done() {
    return exits(0).out();
  }

  /** Sends SIGTERM. */
  public Program terminate() {
    // Process.destroy would also close its standard input.
    process.toHandle().destroy();
    return this;
  }

  /** Sends the signal of this name, such as {@code HUP}. */
  public Program signal(String name) throws IOException, InterruptedException {
    assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid()).start().waitFor())
        .isZero();
    return this;
  }

  /** Ends it and its children as {@code kill -9} does. */
  public void kill() {
    List<ProcessHandle> children = process.descendants().toList();
    process.destroyForcibly();
    children.forEach(ProcessHandle::destroyForcibly);
    process.onExit().join();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  public String out() {
    return read(out);
  }

  public String err() {
    return read(err);
  }

  /** Returns its standard output, and then its standard error. */
  public String output() {
    return out() + err();
  }

  long pid() {
    return process.pid();
  }

  private boolean endsWithin(long millis) {
    try {
      return process.waitFor(millis, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AssertionError("Interrupted while waiting for " + this, e);
    }
  }

  // Unlike Files.readString, this accepts a character that is only half written.
  private static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public String toString() {
    return String.join(" ", command) + "\n" + output();
  }
}
