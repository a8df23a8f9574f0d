package dev.proxychain.server.internal.command;

import dev.proxychain.internal.directory.NumberRange;
import dev.proxychain.runtime.Failure;
import dev.proxychain.runtime.cli.CommandLineOnly;
import dev.proxychain.runtime.file.Utf8;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** An account, and the numbers that a command is about: its arguments, or the lines of a file. */
final class NumberOptions {
  private static final int MAX_BYTES = 8 << 20;

  @Mixin AccountOptions account;

  @Parameters(
      index = "1..*",
      paramLabel = "NUMBER[..LAST]",
      description = "Such as +15550100, or +15550010000..+15550010499.")
  private List<String> ranges = new ArrayList<>();

  @CommandLineOnly
  @Option(
      names = "--file",
      paramLabel = "FILE",
      description = "Has one of them on each line. - is standard input.")
  private @Nullable Path file;

  List<String> read(HomeCommand command) throws IOException {
    command.checkUsage(
        ranges.isEmpty() == (file != null), "Give either NUMBER[..LAST] or --file FILE");
    if (file == null) {
      return ranges;
    }
    if (file.toString().equals("-")) {
      return rangesIn(textOf(command.standardInput()));
    }
    try (InputStream in = Files.newInputStream(file)) {
      return rangesIn(textOf(in));
    }
  }

  private static String textOf(InputStream in) throws IOException {
    byte[] bytes = in.readNBytes(MAX_BYTES + 1);
    if (bytes.length > MAX_BYTES) {
      throw new Failure(
          "The file of numbers is larger than %d MiB. Divide it.".formatted(MAX_BYTES >> 20));
    }
    try {
      return Utf8.decode(bytes);
    } catch (CharacterCodingException e) {
      throw new Failure("The file of numbers is not UTF-8. Save it as plain text in UTF-8.", e);
    }
  }

  // Checked here too, since the service does not know their lines.
  private static List<String> rangesIn(String text) {
    List<String> found = new ArrayList<>();
    Iterator<String> lines = text.lines().iterator();
    for (int number = 1; lines.hasNext(); number++) {
      String line = lines.next().strip();
      if (!line.isEmpty() && !line.startsWith("#")) {
        try {
          found.add(NumberRange.parse(line).toString());
        } catch (IllegalArgumentException e) {
          throw new Failure("line %d: %s.".formatted(number, e.getMessage()), e);
        }
      }
    }
    return found;
  }
}
