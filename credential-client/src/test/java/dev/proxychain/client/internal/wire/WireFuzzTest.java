package dev.proxychain.client.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.testing.FuzzCases;
import io.netty.handler.codec.CorruptedFrameException;
import java.util.ArrayList;
import java.util.List;

/** Each input goes to both ends of a connection. What one of them reads, the other can write. */
class WireFuzzTest extends FuzzCases {
  @Override
  protected List<byte[]> seeds() {
    List<byte[]> seeds = new ArrayList<>();
    for (WireTest.Direction direction : WireTest.directions()) {
      direction.messages().forEach(message -> seeds.add(direction.encode(List.of(message))));
    }
    return seeds;
  }

  @Override
  protected boolean reads(byte[] input) {
    return reads(WireTest.TO_SERVER, input) || reads(WireTest.TO_PROXY, input);
  }

  private static boolean reads(WireTest.Direction direction, byte[] input) {
    List<Object> messages;
    try {
      messages = direction.decode(input, input.length);
    } catch (CorruptedFrameException refused) {
      return false;
    }
    byte[] written = direction.encode(messages);
    assertThat(direction.decode(written, written.length)).hasSameSizeAs(messages);
    return !messages.isEmpty();
  }
}
