package dev.proxychain.runtime.cli;

import dev.proxychain.runtime.file.FileErrors;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/**
 * Turns {@code --config FILE} into options. A key is an option's name without its dashes, commas
 * separate the values of an option that may be repeated, and the command line wins.
 */
final class ConfigFile {
  private static final String NAME = "--config";

  private ConfigFile() {}

  static OptionSpec option() {
    return OptionSpec.builder(NAME)
        .type(Path.class)
        .paramLabel("FILE")
        .description("Read more options from a properties file, such as listen=VALUE.")
        .build();
  }

  static String[] expand(CommandLine root, String[] args) {
    if (Arrays.stream(args).noneMatch(arg -> arg.equals(NAME) || arg.startsWith(NAME + "="))) {
      return args;
    }
    Path file = null;
    CommandLine command = root;
    Set<String> given = new HashSet<>();
    for (ParseResult at = parseLeniently(root, args); at != null; at = at.subcommand()) {
      command = at.commandSpec().commandLine();
      file = at.matchedOptionValue(NAME, file);
      at.matchedOptions().forEach(option -> given.add(option.longestName()));
    }
    if (file == null) {
      return args;
    }

    Properties settings = read(file, command);
    List<String> more = new ArrayList<>();
    for (String key : new TreeSet<>(settings.stringPropertyNames())) {
      OptionSpec option = command.getCommandSpec().findOption("--" + key);
      // One file may serve several commands, so only a key that none of them has is a mistake.
      if (tree(root).noneMatch(spec -> spec.findOption("--" + key) != null)) {
        throw new ParameterException(command, file + " sets '" + key + "', which is no option");
      }
      if (option != null && !given.contains(option.longestName())) {
        more.addAll(arguments(option, settings.getProperty(key, "").strip()));
      }
    }
    List<String> expanded = new ArrayList<>(List.of(args));
    expanded.addAll(expanded.contains("--") ? expanded.indexOf("--") : args.length, more);
    return expanded.toArray(String[]::new);
  }

  private static List<String> arguments(OptionSpec option, String value) {
    Stream<String> values =
        option.isMultiValue() ? Arrays.stream(value.split("\\s*,\\s*")) : Stream.of(value);
    return values.map(each -> option.longestName() + "=" + each).toList();
  }

  // Required options may be missing until the file has been read.
  private static ParseResult parseLeniently(CommandLine root, String[] args) {
    tree(root).forEach(spec -> spec.parser().collectErrors(true));
    try {
      return root.parseArgs(args);
    } finally {
      tree(root).forEach(spec -> spec.parser().collectErrors(false));
    }
  }

  private static Stream<CommandSpec> tree(CommandLine command) {
    return Stream.concat(
        Stream.of(command.getCommandSpec()),
        command.getSubcommands().values().stream().flatMap(ConfigFile::tree));
  }

  private static Properties read(Path file, CommandLine command) {
    try {
      var settings = new Properties();
      // Some editors start a UTF-8 file with a byte order mark.
      settings.load(new StringReader(Files.readString(file).replaceFirst("^\\uFEFF", "")));
      return settings;
    } catch (IOException | IllegalArgumentException e) {
      throw new ParameterException(
          command, "Cannot read " + file + ": " + FileErrors.describe(e), e);
    }
  }
}
