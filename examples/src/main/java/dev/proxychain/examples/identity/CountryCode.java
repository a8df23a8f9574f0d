package dev.proxychain.examples.identity;

import dev.proxychain.proxy.identity.Country;
import dev.proxychain.runtime.cli.ParsingConverter;

/** Reads a country by its ISO 3166 code. */
final class CountryCode extends ParsingConverter<Country> {
  static final String DESCRIPTION =
      "Read numbers with no plus as this country dials them, such as US.";

  CountryCode() {
    super(Country::of);
  }
}
