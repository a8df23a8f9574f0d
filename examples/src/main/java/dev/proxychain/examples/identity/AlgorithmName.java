package dev.proxychain.examples.identity;

import dev.proxychain.identity.IdentityAlgorithm;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads an algorithm as the {@code alg} parameter spells it. */
final class AlgorithmName implements ITypeConverter<IdentityAlgorithm> {
  static final String CHOICES = "ES256, rsa-sha1, ecc-sha1, rsa-sha256 or ecc-sha256";

  @Override
  public IdentityAlgorithm convert(String name) {
    return IdentityAlgorithm.fromToken(name)
        .orElseThrow(() -> new TypeConversionException("'" + name + "' is not " + CHOICES));
  }
}
