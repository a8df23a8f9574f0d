package dev.proxychain.examples.identity;

import dev.proxychain.proxy.forward.RequestFilter;
import dev.proxychain.proxy.identity.Country;
import dev.proxychain.proxy.identity.EmergencyCalls;
import dev.proxychain.proxy.identity.IdentityFilter;
import dev.proxychain.proxy.identity.SigningFilter;
import dev.proxychain.proxy.identity.VerifyingFilter;
import dev.proxychain.proxy.service.Roles;
import dev.proxychain.runtime.cli.Foreground;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.Provider;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of {@code run} for caller identity. */
public final class IdentityOptions {
  @Mixin private final SigningOptions signing = new SigningOptions();
  @Mixin private final VerifyingOptions verifying = new VerifyingOptions();

  @Option(
      names = "--identity-country",
      paramLabel = "ISO_CODE",
      converter = CountryCode.class,
      description = CountryCode.DESCRIPTION)
  private @Nullable Country country;

  @Option(
      names = "--identity-emergency",
      paramLabel = "NUMBER",
      split = ",",
      description = "Never refuse a call to this number, as for 911, 112 and the country's own.")
  private List<String> emergencyNumbers = new ArrayList<>();

  @Option(
      names = "--identity-assert-forwarded",
      description = "When a user forwards a verified call, assert its caller and not the user.")
  private boolean assertForwarded;

  @Option(names = "--identity-provider", paramLabel = "NAME", description = Providers.DESCRIPTION)
  private Providers providers = Providers.AUTO;

  @Option(
      names = "--identity-allow-weak-keys",
      description = "Allow RSA below 2048 bits and curves below 224.")
  private boolean allowWeakKeys;

  private volatile @Nullable IdentityMaintenance maintenance;
  private boolean isService;

  /**
   * Starts whatever the options ask for, and returns the proxy's filter.
   *
   * @param owner takes each part that must be closed after the proxy
   * @throws IllegalArgumentException if the options are incomplete or contradict each other
   */
  public RequestFilter start(Consumer<AutoCloseable> owner, MeterRegistry metrics)
      throws IOException {
    var started = new IdentityMaintenance(owner, metrics, false);
    maintenance = started;
    return filter(started);
  }

  /** The same for {@code identity serve}. */
  Roles startRoles(Consumer<AutoCloseable> owner, MeterRegistry metrics) throws IOException {
    if (assertForwarded) {
      throw new IllegalArgumentException("--identity-assert-forwarded is only for run");
    }
    var started = new IdentityMaintenance(owner, metrics, false);
    maintenance = started;
    isService = true;
    try {
      var roles = new Roles(signing.role(this, started), verifying.role(this, started));
      started.start();
      return roles;
    } catch (GeneralSecurityException e) {
      throw unusable(e);
    }
  }

  /** Returns the options that {@link #reload} takes, with a command's own. */
  public static Set<String> reloadableAnd(String... others) {
    Set<String> options = new HashSet<>(List.of(others));
    options.addAll(List.of("--identity-key", "--identity-cert", "--identity-cert-url"));
    return options;
  }

  /** Signs with the key, certificate and URL of these options, or throws and changes nothing. */
  public void reload(IdentityOptions changed) throws IOException {
    try {
      signing.keys.reload(changed.signing.keys);
    } catch (GeneralSecurityException e) {
      throw unusable(e);
    }
  }

  /** Reads the files and checks the options as {@link #start} does, with no port and no fetch. */
  public void check() throws IOException {
    try (var parts = new Foreground()) {
      filter(new IdentityMaintenance(parts::own, new SimpleMeterRegistry(), true));
    }
  }

  /** Returns a filter that takes the same paths as the proxy's, for imaginary calls. */
  public RequestFilter warmUpFilter(MeterRegistry metrics) {
    return signing.warmUpFilter(this, metrics);
  }

  /** Returns when the signing certificate in use expires, if there is one. */
  public Optional<Instant> certificateExpiry() {
    return signing.keys.expiry();
  }

  /** Returns what needs attention, such as a CRL that is going stale. */
  public Optional<String> problem() {
    return Optional.ofNullable(maintenance).flatMap(IdentityMaintenance::problem);
  }

  private RequestFilter filter(IdentityMaintenance maintenance) throws IOException {
    try {
      SigningFilter signs = signing.start(this, maintenance);
      VerifyingFilter verifies = verifying.start(this, maintenance);
      maintenance.start();
      if (assertForwarded && (signs == null || verifies == null)) {
        throw new IllegalArgumentException(
            "--identity-assert-forwarded needs --identity-key and --identity-verify");
      }
      if (signs == null) {
        return verifies == null ? RequestFilter.NONE : verifies;
      }
      return verifies == null ? signs : new IdentityFilter(signs, verifies, assertForwarded);
    } catch (GeneralSecurityException e) {
      throw unusable(e);
    }
  }

  private static IOException unusable(GeneralSecurityException e) {
    return new IOException("Cannot use the identity keys and certificates: " + e.getMessage(), e);
  }

  boolean isService() {
    return isService;
  }

  Provider[] providers() {
    return providers.inOrder();
  }

  boolean allowsWeakKeys() {
    return allowWeakKeys;
  }

  /** Returns what reads national numbers. */
  public UnaryOperator<String> numberPlan() {
    return country == null ? UnaryOperator.identity() : country;
  }

  EmergencyCalls emergencies() {
    return new EmergencyCalls(emergencyNumbers, country);
  }

  boolean usesProvidersOfJvm() {
    return providers == Providers.JVM;
  }
}
