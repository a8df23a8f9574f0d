package dev.proxychain.proxy.token;

import static dev.proxychain.proxy.token.HopProof.Purpose.DEVICE;
import static dev.proxychain.proxy.token.HopProof.Purpose.DIALOG;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.proxy.locate.Member;
import dev.proxychain.proxy.message.SipMessage;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.testing.TextRequest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HopProofTest {
  private static final Bytes16 EASTWARD = new Bytes16(1, 2);
  private static final Bytes16 WESTWARD = new Bytes16(3, 4);
  private static final Member WEST = new Member("west", null, null, true, WESTWARD, EASTWARD);
  private static final Member EAST = new Member("east", null, null, true, EASTWARD, WESTWARD);
  private static final HopProof PROOF = new HopProof(DEVICE, 7);

  private static SipRequest parse(TextRequest request) throws MalformedException {
    return (SipRequest) SipMessage.parse(request.bytes());
  }

  private static TextRequest sentAt(long millis) throws MalformedException {
    TextRequest invite =
        TextRequest.of("INVITE", "alice", "id")
            .with("Route", "<sip:pcb1-bob@west;lr>")
            .with("P-Asserted-Identity", "<tel:+15550100>")
            .replace("Content-Length: 0", "Content-Length: 3");
    SipRequest request = parse(new TextRequest(invite.text() + "v=0"));
    PROOF.addTo(request, "z9hG4bKid", WEST, millis);
    return new TextRequest(new String(request.encode(), UTF_8));
  }

  private static TextRequest sent() throws MalformedException {
    return sentAt(System.currentTimeMillis());
  }

  @Test
  void holdsOnlyForItsPurposeAndDirection() throws Exception {
    SipRequest request = parse(sent());
    request.stamp("192.0.2.1", 5060);

    assertThat(HopProof.check(request, DEVICE, EAST)).isEqualTo(PROOF);
    assertThat(HopProof.check(request, DIALOG, EAST)).isNull();
    assertThat(HopProof.check(request, DEVICE, WEST)).isNull();
  }

  @ParameterizedTest
  @CsvSource({
    "INVITE sip:bob, INVITE sip:carol",
    "pcb1-bob, pcb1-carol",
    "+15550100, +15550101",
    "v=0, v=1",
    "z9hG4bKid, z9hG4bKagain",
    "CSeq: 1, CSeq: 2",
    "Call-ID: id, Call-ID: other",
    "Hop: 1-, Hop: 1-AAAA",
    "Hop: 1-, Hop: 1-!",
    "Hop: 1-, Hop: 2-"
  })
  void failsOnceAnythingChanges(String before, String after) throws Exception {
    assertThat(HopProof.check(parse(sent().replace(before, after)), DEVICE, EAST)).isNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {"Privacy", HopProof.HEADER})
  void failsWithOneMoreHeader(String name) throws Exception {
    assertThat(HopProof.check(parse(sent().with(name, "none")), DEVICE, EAST)).isNull();
  }

  @ParameterizedTest
  @CsvSource({"-180, false", "-40, true", "60, true", "180, false"})
  void lastsTwoMinutesEitherWay(int seconds, boolean holds) throws Exception {
    SipRequest request = parse(sentAt(System.currentTimeMillis() + 1000L * seconds));

    assertThat(HopProof.check(request, DEVICE, EAST)).isEqualTo(holds ? PROOF : null);
  }
}
