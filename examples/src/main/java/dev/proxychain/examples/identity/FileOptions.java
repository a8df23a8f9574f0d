package dev.proxychain.examples.identity;

import dev.proxychain.proxy.identity.Country;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that {@code identity sign} and {@code identity verify} share. */
final class FileOptions {
  @Option(
      names = "--at",
      paramLabel = "TIME",
      description = "Take this for now, such as 2026-01-31T12:00:00Z.")
  private @Nullable Instant now;

  @Option(
      names = "--country",
      paramLabel = "ISO_CODE",
      converter = CountryCode.class,
      description = CountryCode.DESCRIPTION)
  private @Nullable Country country;

  @Option(
      names = "--allow-weak-keys",
      description = "Allow RSA below 2048 bits and curves below 224.")
  boolean allowWeakKeys;

  @Option(names = "--provider", paramLabel = "NAME", description = Providers.DESCRIPTION)
  Providers providers = Providers.AUTO;

  UnaryOperator<String> numberPlan() {
    return country == null ? UnaryOperator.identity() : country;
  }

  Clock clock() {
    return now == null ? Clock.systemUTC() : Clock.fixed(now, ZoneOffset.UTC);
  }
}
