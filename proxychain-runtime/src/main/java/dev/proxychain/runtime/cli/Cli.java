package dev.proxychain.runtime.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.proxychain.internal.log.Causes;
import dev.proxychain.runtime.HostPort;
import dev.proxychain.runtime.file.FileErrors;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.net.InetSocketAddress;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/**
 * Runs a picocli command by the project's conventions.
 *
 * <p>The exit status is 0 when done, 1 when the command throws, and 2 for wrong usage, which a
 * command reports with {@link ParameterException}. Errors take one or two lines of standard error.
 * Every command gets {@code --help} and {@code --config FILE}.
 */
public final class Cli {
  public static final int FAILED = 1;
  public static final int WRONG_USAGE = 2;

  private static final Logger log = LoggerFactory.getLogger(Cli.class);

  private static volatile @Nullable Supplier<ParseResult> program;

  private Cli() {}

  /**
   * Runs a program, whose options may also be in the environment, and returns the exit status.
   *
   * @param root makes its top command, once more for each reload
   */
  public static int runProgram(Supplier<Object> root, String... args) {
    PrintWriter out = writerOn(FileDescriptor.out);
    PrintWriter err = writerOn(FileDescriptor.err);
    program =
        () -> {
          CommandLine cli = commandLineOf(root.get(), out, err);
          return cli.parseArgs(ConfigFile.expand(cli, args, System.getenv()));
        };
    return run(root.get(), out, err, System.getenv(), args);
  }

  /** Returns the running program's command, with its file read again. */
  static CommandSpec readAgain() {
    ParseResult result = requireNonNull(program, "Only a whole program can reload").get();
    while (result.hasSubcommand()) {
      result = result.subcommand();
    }
    return result.commandSpec();
  }

  /** Runs a command inside a program, with the streams that it gets from {@link BaseCommand}. */
  public static int run(Object command, PrintWriter out, PrintWriter err, String... args) {
    return run(command, out, err, Map.of(), args);
  }

  static int run(
      Object command,
      PrintWriter out,
      PrintWriter err,
      Map<String, String> environment,
      String... args) {
    CommandLine cli = commandLineOf(command, out, err);
    try {
      return cli.execute(ConfigFile.expand(cli, args, environment));
    } catch (ParameterException wrong) {
      return wrongUsage(wrong, err);
    } finally {
      out.flush();
      err.flush();
    }
  }

  private static CommandLine commandLineOf(Object command, PrintWriter out, PrintWriter err) {
    var cli = new CommandLine(command);
    addCommonOptions(cli);
    addVersion(cli.getCommandSpec());
    return cli.setOut(out)
        .setErr(err)
        // A name may start with "@".
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .registerConverter(InetSocketAddress.class, new ParsingConverter<>(HostPort::parse))
        .setParameterExceptionHandler((wrong, unused) -> wrongUsage(wrong, err))
        .setExecutionExceptionHandler((thrown, unused, parsed) -> failed(thrown, err));
  }

  // Not through System.out, which would hide a failed write from checkError().
  private static PrintWriter writerOn(FileDescriptor descriptor) {
    var stream = new FileOutputStream(descriptor);
    return new PrintWriter(new BufferedWriter(new OutputStreamWriter(stream, UTF_8)), true);
  }

  private static void addCommonOptions(CommandLine cli) {
    CommandSpec spec = cli.getCommandSpec();
    if (spec.findOption("--help") == null) {
      spec.addOption(
          OptionSpec.builder("-h", "--help").usageHelp(true).description("Show this.").build());
    }
    spec.addOption(ConfigFile.option());
    new LinkedHashSet<>(cli.getSubcommands().values()).forEach(Cli::addCommonOptions);
  }

  private static void addVersion(CommandSpec spec) {
    String version = Cli.class.getPackage().getImplementationVersion();
    spec.version(spec.name() + " " + Objects.requireNonNullElse(version, "(not packaged)"))
        .addOption(
            OptionSpec.builder("--version")
                .versionHelp(true)
                .description("Show the version.")
                .build());
  }

  private static int wrongUsage(ParameterException wrong, PrintWriter err) {
    err.println(
        "error: "
            + Causes.oneLine(String.valueOf(wrong.getMessage())).replaceFirst("^Error: ", ""));
    err.println("See: " + wrong.getCommandLine().getCommandSpec().qualifiedName() + " --help");
    return WRONG_USAGE;
  }

  private static int failed(Exception thrown, PrintWriter err) {
    log.debug("The command failed", thrown);
    err.println("error: " + FileErrors.describe(thrown));
    return FAILED;
  }
}
