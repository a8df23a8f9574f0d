package dev.proxychain.runtime.cli;

import dev.proxychain.runtime.file.FileErrors;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/**
 * Turns {@code --config FILE} into options. A key is an option's name without its dashes, commas or
 * further lines give the values of an option that may be repeated, and the command line wins.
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

    List<String> more = new ArrayList<>();
    Map<OptionSpec, Setting> single = new LinkedHashMap<>();
    for (Setting setting : read(file, command)) {
      String name = "--" + setting.key();
      OptionSpec option = command.getCommandSpec().findOption(name);
      // One file may serve several commands, so only a key that none of them has is a mistake.
      if (tree(root).noneMatch(spec -> spec.findOption(name) != null)) {
        throw new ParameterException(
            command, file + " sets '" + setting.key() + "', which is no option");
      }
      if (option == null || given.contains(option.longestName()) || isCommandLineOnly(option)) {
        continue;
      }
      if (option.isMultiValue()) {
        Arrays.stream(setting.value().split("\\s*,\\s*"))
            .forEach(each -> more.add(name + "=" + each));
        continue;
      }
      Setting earlier = single.put(option, setting);
      if (earlier != null) {
        command
            .getErr()
            .printf(
                "warning: %s sets '%s' on lines %d and %d. Only the later one counts.%n",
                file, setting.key(), earlier.line(), setting.line());
      }
    }
    single.values().forEach(setting -> more.add("--" + setting.key() + "=" + setting.value()));
    List<String> expanded = new ArrayList<>(List.of(args));
    expanded.addAll(expanded.contains("--") ? expanded.indexOf("--") : args.length, more);
    return expanded.toArray(String[]::new);
  }

  private static boolean isCommandLineOnly(OptionSpec option) {
    return option.userObject() instanceof Field field
        && field.isAnnotationPresent(CommandLineOnly.class);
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

  private static List<Setting> read(Path file, CommandLine command) {
    try {
      return Setting.readAll(file);
    } catch (IOException | IllegalArgumentException e) {
      throw new ParameterException(
          command, "Cannot read " + file + ": " + FileErrors.describe(e), e);
    }
  }
}
