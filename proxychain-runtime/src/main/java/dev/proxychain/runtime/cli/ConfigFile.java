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
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/**
 * Turns the environment and {@code --config FILE} into options. The command line wins over the
 * environment, and that over the file. Commas, or in the file further lines, give the values of an
 * option that may be repeated.
 */
final class ConfigFile {
  private static final String NAME = "--config";
  private static final String PREFIX = "PROXYCHAIN_";

  private final CommandLine root;
  private final CommandLine command;
  private final Set<String> given;
  private final List<String> more = new ArrayList<>();

  private ConfigFile(CommandLine root, CommandLine command, Set<String> given) {
    this.root = root;
    this.command = command;
    this.given = given;
  }

  static OptionSpec option() {
    return OptionSpec.builder(NAME)
        .type(Path.class)
        .paramLabel("FILE")
        .description("Read more options from a properties file, such as listen=VALUE.")
        .build();
  }

  static String[] expand(CommandLine root, String[] args, Map<String, String> environment) {
    if (Arrays.stream(args).noneMatch(arg -> arg.equals(NAME) || arg.startsWith(NAME + "="))
        && environment.keySet().stream().noneMatch(name -> name.startsWith(PREFIX))) {
      return args;
    }
    String named = environment.getOrDefault(variableOf(NAME), "");
    Path file = named.isEmpty() ? null : Path.of(named);
    CommandLine command = root;
    Set<String> given = new HashSet<>(Set.of(NAME));
    for (ParseResult at = parseLeniently(root, args); at != null; at = at.subcommand()) {
      command = at.commandSpec().commandLine();
      file = at.matchedOptionValue(NAME, file);
      at.matchedOptions().forEach(option -> given.add(option.longestName()));
    }
    var options = new ConfigFile(root, command, given);
    options.addFrom(environment);
    if (file != null) {
      options.addFrom(file);
    }
    List<String> expanded = new ArrayList<>(List.of(args));
    expanded.addAll(expanded.contains("--") ? expanded.indexOf("--") : args.length, options.more);
    return expanded.toArray(String[]::new);
  }

  /** Returns {@code PROXYCHAIN_LOG_LEVEL} for {@code --log-level}. */
  private static String variableOf(String option) {
    return PREFIX + option.substring(2).replace('-', '_').toUpperCase(Locale.ROOT);
  }

  // An unknown variable is no mistake: Kubernetes sets some for a service of our name.
  private void addFrom(Map<String, String> environment) {
    for (OptionSpec option : command.getCommandSpec().options()) {
      String value = environment.getOrDefault(variableOf(option.longestName()), "").strip();
      if (!value.isEmpty() && !option.usageHelp() && !option.versionHelp() && isOpen(option)) {
        given.add(option.longestName());
        add(option, option.longestName(), value);
      }
    }
  }

  /** A key is an option's name without its dashes. */
  private void addFrom(Path file) {
    Map<OptionSpec, Setting> single = new LinkedHashMap<>();
    for (Setting setting : read(file, command)) {
      String name = "--" + setting.key();
      OptionSpec option = command.getCommandSpec().findOption(name);
      // One file may serve several commands, so only a key that none of them has is a mistake.
      if (tree(root).noneMatch(spec -> spec.findOption(name) != null)) {
        throw new ParameterException(
            command, file + " sets '" + setting.key() + "', which is no option");
      }
      if (option == null || !isOpen(option)) {
        continue;
      }
      if (option.isMultiValue()) {
        add(option, name, setting.value());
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
    single.forEach((option, setting) -> add(option, "--" + setting.key(), setting.value()));
  }

  private boolean isOpen(OptionSpec option) {
    return !given.contains(option.longestName()) && !isCommandLineOnly(option);
  }

  private void add(OptionSpec option, String name, String value) {
    for (String each : option.isMultiValue() ? value.split("\\s*,\\s*") : new String[] {value}) {
      more.add(name + "=" + each);
    }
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
