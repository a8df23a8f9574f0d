package dev.proxychain.proxy.transport;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.testing.FuzzCases;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StunFuzzTest extends FuzzCases {
  private static final HexFormat HEX = HexFormat.of();
  // The cookie, the transaction and the addresses are those of RFC 5769 section 2.
  private static final String ID = "2112a442b7e7a701bc34d686fa87dfae";
  private static final String PLAIN = "00010000" + ID;
  private static final String FINGERPRINTED =
      "00010010" + ID + "8022000161000000" + "80280004740102d4";
  private static final String WITH_UNKNOWN = "00010008" + ID + "0024000400000001";

  private static String respond(String request, String host) {
    byte[] response =
        Stun.responseTo(ByteBuffer.wrap(HEX.parseHex(request)), new InetSocketAddress(host, 32853));
    return response == null ? null : HEX.formatHex(response);
  }

  @Override
  protected List<byte[]> seeds() {
    return Stream.of(PLAIN, FINGERPRINTED, WITH_UNKNOWN).map(HEX::parseHex).toList();
  }

  @Override
  protected boolean reads(byte[] input) {
    String response = respond(HEX.formatHex(input), "192.0.2.1");
    if (response != null) {
      assertThat(response.length() / 2).isLessThanOrEqualTo(input.length + 32);
      assertThat(respond(response, "192.0.2.1")).as("the answer to an answer").isNull();
    }
    return response != null;
  }

  @ParameterizedTest
  @CsvSource({
    "192.0.2.1, 000c, 002000080001a147e112a643",
    "2001:db8:1234:5678:11:2233:4455:6677, 0018, 002000140002a1470113a9faa5d3f179bc25f4b5bed2b9d9"
  })
  void theSourceIsReported(String host, String length, String attribute) {
    assertThat(respond(PLAIN, host)).isEqualTo("0101" + length + ID + attribute);
  }

  @Test
  void aFingerprintIsCheckedAndReturned() {
    assertThat(respond(FINGERPRINTED, "192.0.2.1"))
        .isEqualTo("01010014" + ID + "002000080001a147e112a643" + "802800047d281f59");
    assertThat(respond(FINGERPRINTED.replace("000161", "000162"), "192.0.2.1")).isNull();
  }

  @Test
  void anUnknownMandatoryAttributeGets420() {
    assertThat(respond(WITH_UNKNOWN, "192.0.2.1"))
        .startsWith("01110024" + ID + "0009001500000414")
        .endsWith("000a000200240000");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"00110000" + ID, "00030000" + ID, "00010004" + ID, "00010004" + ID + "80220008"})
  void anythingElseGetsNoAnswer(String request) {
    assertThat(respond(request, "192.0.2.1")).isNull();
  }
}
