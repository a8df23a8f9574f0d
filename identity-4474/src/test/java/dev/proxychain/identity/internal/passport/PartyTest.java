package dev.proxychain.identity.internal.passport;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.internal.sip.MalformedException;
import java.util.function.UnaryOperator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartyTest {
  @ParameterizedTest
  @CsvSource({
    "tel:+1-(215)-555.1212;ext=9, 12155551212",
    "sip:%2B12155551212;npdi@example.com, 12155551212",
    "sip:12155551212@example.com, 12155551212",
    "sip:*67%23@example.com;user=phone, *67#",
    "sip:911@example.com;user=phone, 911",
    "sip:1001@example.com, sip:1001@example.com",
    "sip:x12155551212@example.com;user=phone, sip:x12155551212@example.com",
    "sip:+1234567890123456@example.com, 1234567890123456",
    "SIPS:%41lice%40x:secret@Example.COM:5061;lr?subject=x, sips:alice%40x@example.com",
    "sip:example.com?to=a, sip:example.com",
    "urn:service:sos, urn:service:sos"
  })
  void hasOneCanonicalForm(String address, String canonical) throws MalformedException {
    Party party = Party.of(address, UnaryOperator.identity());
    assertThat(party.isNumber() ? party.number() : party.uri()).isEqualTo(canonical);
  }
}
