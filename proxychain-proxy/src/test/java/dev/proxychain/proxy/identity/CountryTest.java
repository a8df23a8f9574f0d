package dev.proxychain.proxy.identity;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CountryTest {
  @ParameterizedTest
  @CsvSource({
    "US, 2025550100, 12025550100",
    "US, 12025550100, 12025550100",
    "US, 011442079460000, 442079460000",
    "US, 442079460000, 442079460000",
    "US, 5550100, 5550100",
    "US, 911, 911",
    "US, *672025550100, *672025550100",
    "CA, 4165550100, 14165550100",
    "GB, 02079460000, 442079460000",
    "GB, 0012025550100, 12025550100",
    "GB, 442079460000, 442079460000",
    "GB, 116000, 116000",
    "FR, 0199000000, 33199000000",
    "FR, 3310000123456789, 3310000123456789",
    "DE, 03023125000, 493023125000",
    "DE, 12025550100, 12025550100",
    "IT, 0212345678, 390212345678",
    "ES, 912345678, 34912345678"
  })
  void turnsOnlyItsOwnSpellingsIntoE164(String country, String dialled, String canonical) {
    assertThat(Country.of(country).apply(dialled)).isEqualTo(canonical);
  }
}
