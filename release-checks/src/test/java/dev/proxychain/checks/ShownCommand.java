package dev.proxychain.checks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.benchmarks.planner.PlanCommand;
import dev.proxychain.benchmarks.report.ReportCommand;
import dev.proxychain.benchmarks.testbed.TestbedCommand;
import dev.proxychain.examples.Main;
import dev.proxychain.server.internal.command.RootCommand;
import java.io.ByteArrayInputStream;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** A command of one of our programs, as the manual shows it. */
record ShownCommand(String program, List<String> arguments) {
  static final String SERVER = "credential-server";
  static final String PROXY = "proxychain-proxy";
  static final List<String> BENCHMARKS = List.of("testbed", "plan", "report");

  private static final Map<String, CommandLine> TREES = new ConcurrentHashMap<>();

  // The arguments end at a redirection, another command or a comment.
  private static final Pattern FORM =
      Pattern.compile(
          "(?:^|[|&$] )(?:java -jar \\S*?|java -jar \\S*benchmarks.jar |benchmarks )?"
              + "(credential-server|proxychain-proxy|testbed|plan|report)(?:\\.jar)? ([^<>|&#]+)");

  /** Returns a block's lines, with continued ones joined. */
  static List<String> linesOf(String block) {
    return block.replace("\\\n", " ").lines().map(String::strip).filter(s -> !s.isEmpty()).toList();
  }

  static Optional<ShownCommand> in(String line) {
    Matcher form = FORM.matcher(line);
    if (!form.find()) {
      return Optional.empty();
    }
    String arguments = form.group(2).replace("'", "").strip();
    return Optional.of(new ShownCommand(form.group(1), List.of(arguments.split(" +"))));
  }

  /** Makes a program's top command. The server's reads a password from its standard input. */
  static Object rootOf(String program) {
    return switch (program) {
      case SERVER ->
          new RootCommand(
              new ByteArrayInputStream("correct horse\n".getBytes(UTF_8)), Clock.systemUTC());
      case PROXY -> new CommandLine(Main.class).getCommand();
      case "testbed" -> new TestbedCommand();
      case "plan" -> new PlanCommand();
      case "report" -> new ReportCommand();
      default -> throw new IllegalArgumentException(program);
    };
  }

  /** Returns a program's commands, to look at and not to run. */
  static CommandLine treeOf(String program) {
    return TREES.computeIfAbsent(program, name -> new CommandLine(rootOf(name)));
  }

  /** Returns the innermost command that the arguments name. */
  CommandSpec spec() {
    CommandLine command = treeOf(program);
    for (String word : arguments) {
      command = command.getSubcommands().getOrDefault(word, command);
    }
    return command.getCommandSpec();
  }
}
