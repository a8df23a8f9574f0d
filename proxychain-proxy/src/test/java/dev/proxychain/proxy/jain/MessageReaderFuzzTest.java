package dev.proxychain.proxy.jain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.testing.FuzzCases;
import java.nio.ByteBuffer;
import java.util.List;

/** The JAIN-SIP engine's reader, and the parsers of JAIN-SIP that it calls. */
class MessageReaderFuzzTest extends FuzzCases {
  @Override
  protected List<byte[]> seeds() {
    return sipMessages();
  }

  @Override
  protected boolean reads(byte[] input) {
    MessageReader.Read read = MessageReader.read(ByteBuffer.wrap(input));
    if (read.problem() != null) {
      assertThat(read.problem()).doesNotContain("\r", "\n");
      return false;
    }
    assertThat(Wire.encode(read.message())).isNotEmpty();
    return true;
  }
}
