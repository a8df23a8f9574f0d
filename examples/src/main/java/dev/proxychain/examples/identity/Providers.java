package dev.proxychain.examples.identity;

import com.amazon.corretto.crypto.provider.AmazonCorrettoCryptoProvider;
import dev.proxychain.identity.internal.signature.Signatures;
import dev.proxychain.runtime.Failure;
import java.security.Provider;
import java.security.Security;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/** The JCA providers that an operator can choose from. */
enum Providers {
  /** Corretto where its native library loads and it has the curve, and Bouncy Castle elsewhere. */
  AUTO,
  CORRETTO,
  BC,
  /** Those of the JVM, in its own order. */
  JVM;

  static final String DESCRIPTION =
      "auto (Corretto where it loads, else Bouncy Castle), corretto, bc or jvm.";

  Provider[] inOrder() {
    return switch (this) {
      case AUTO ->
          corretto()
              .map(fast -> new Provider[] {fast, Signatures.BOUNCY_CASTLE})
              .orElseGet(BC::inOrder);
      case CORRETTO ->
          new Provider[] {
            corretto()
                .orElseThrow(
                    () -> new Failure("Corretto loads only on x86-64 Linux. Choose auto or bc."))
          };
      case BC -> new Provider[] {Signatures.BOUNCY_CASTLE};
      case JVM -> Security.getProviders();
    };
  }

  private static Optional<Provider> corretto() {
    try {
      AmazonCorrettoCryptoProvider.INSTANCE.assertHealthy();
      return Optional.of(AmazonCorrettoCryptoProvider.INSTANCE);
    } catch (RuntimeException | LinkageError e) {
      LoggerFactory.getLogger(Providers.class).debug("Corretto does not load", e);
      return Optional.empty();
    }
  }
}
