package dev.proxychain.server.internal.command;

import dev.proxychain.internal.directory.CallLimits;
import dev.proxychain.runtime.cli.CommandLineOnly;
import dev.proxychain.server.internal.admin.LimitFields;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The call limits of an account, or the defaults of a realm. No shared file may change them. */
final class LimitOptions {
  @CommandLineOnly
  @Option(
      names = "--max-calls",
      paramLabel = "N",
      converter = Limit.class,
      description =
          "Calls that an account may make at one time through each proxy. Also 'unlimited', or 'default' to unset it.")
  private @Nullable Integer maxCalls;

  @CommandLineOnly
  @Option(
      names = "--calls-per-minute",
      paramLabel = "N",
      converter = Limit.class,
      description =
          "Calls that an account may start in a minute through each proxy. Also 'unlimited' or 'default'.")
  private @Nullable Integer callsPerMinute;

  LimitFields fields() {
    return new LimitFields(maxCalls, callsPerMinute);
  }

  static final class Limit implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      if (text.equals("default")) {
        return CallLimits.UNSET;
      }
      if (text.equals(LimitFields.UNLIMITED)) {
        return CallLimits.UNLIMITED;
      }
      if (!text.matches("[0-9]{1,9}") || Integer.parseInt(text) > LimitFields.MAX) {
        throw new TypeConversionException(
            "give a number from 0 to " + LimitFields.MAX + ", 'unlimited' or 'default'");
      }
      return Integer.valueOf(text);
    }
  }
}
