package dev.proxychain.examples.identity;

import dev.proxychain.identity.Attestation;
import dev.proxychain.identity.IdentitySigner;
import dev.proxychain.proxy.identity.SigningFilter;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of {@code run} that make it sign. */
final class SigningOptions {
  @Mixin private final KeyOptions keys = new KeyOptions();

  @Option(
      names = "--identity-attest",
      paramLabel = "A|B|C",
      description = "Sign as SHAKEN, with this attestation.")
  private @Nullable Attestation attestation;

  @Option(
      names = "--identity-origid",
      paramLabel = "UUID",
      description = "SHAKEN's origid. Default: a random one for each call.")
  private @Nullable UUID originationId;

  @Option(names = "--identity-compact", description = "Send compact PASSporTs.")
  private boolean compact;

  @Option(
      names = "--identity-sign-for",
      paramLabel = "CIDR|NAME",
      description = "Also sign whatever From this trusted peer sends, such as our PBX. Repeatable.")
  private List<String> vouchedPeers = new ArrayList<>();

  /** Returns null if the proxy is not to sign. */
  @Nullable SigningFilter start(
      IdentityOptions shared, Consumer<AutoCloseable> owner, MeterRegistry metrics)
      throws IOException, GeneralSecurityException {
    IdentitySigner signer =
        keys.start(settings -> applyTo(settings, shared), false, owner, metrics);
    if (signer == null) {
      if (compact || !vouchedPeers.isEmpty() || attestation != null || originationId != null) {
        throw new IllegalArgumentException("The options for signing need --identity-key");
      }
      return null;
    }
    return new SigningFilter(signer, vouchedPeers, metrics);
  }

  private void applyTo(IdentitySigner.Builder signer, IdentityOptions shared) {
    signer.providers(shared.providers());
    if (attestation != null) {
      signer.attestation(attestation);
    }
    if (originationId != null) {
      signer.originationId(originationId);
    }
    if (compact) {
      signer.compactForm();
    }
    if (shared.allowsWeakKeys()) {
      signer.allowWeakKeys();
    }
  }
}
