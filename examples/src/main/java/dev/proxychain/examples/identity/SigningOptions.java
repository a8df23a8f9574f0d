package dev.proxychain.examples.identity;

import dev.proxychain.identity.Attestation;
import dev.proxychain.identity.IdentitySigner;
import dev.proxychain.proxy.identity.SigningFilter;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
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
  @Nullable SigningFilter start(IdentityOptions shared, Upkeep upkeep)
      throws IOException, GeneralSecurityException {
    IdentitySigner signer = signer(shared, upkeep);
    return signer == null ? null : new SigningFilter(signer, vouchedPeers, upkeep.metrics);
  }

  Optional<Instant> certificateExpiry() {
    return keys.expiry();
  }

  /** Returns null if no key is given. */
  @Nullable IdentitySigner signer(IdentityOptions shared, Upkeep upkeep)
      throws IOException, GeneralSecurityException {
    IdentitySigner signer = keys.start(settings -> applyTo(settings, shared), false, upkeep);
    if (signer == null) {
      if (compact || !vouchedPeers.isEmpty() || attestation != null || originationId != null) {
        throw new IllegalArgumentException("The options for signing need --identity-key");
      }
      return null;
    }
    return signer;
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
