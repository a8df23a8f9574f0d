package dev.proxychain.proxy.transport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.ResponseTags;
import dev.proxychain.proxy.message.SipMessage;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.message.SipResponse;
import dev.proxychain.testing.FuzzCases;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.List;

/** The parser and the stream's framer, which must find the same end of a message. */
class MessageFuzzTest extends FuzzCases {
  private final ResponseTags tags = new ResponseTags(new SecureRandom());

  @Override
  protected List<byte[]> seeds() {
    return sipMessages();
  }

  @Override
  protected boolean reads(byte[] input) throws MalformedException {
    SipMessage message = soundMessage(input);
    frames(input, 7);
    if (message == null) {
      return false;
    }
    byte[] forwarded = message.encode();
    assertThat(readAgain(forwarded).encode()).isEqualTo(forwarded);
    assertThat(frames(forwarded, forwarded.length))
        .containsExactly(new StreamFramer.Message(ByteBuffer.wrap(forwarded)));
    if (message instanceof SipRequest request) {
      request.stamp("192.0.2.1", 5062);
      assertThat(readAgain(request.encode()).via().branch()).isEqualTo(request.via().branch());
    } else if (message instanceof SipResponse response && response.hasSecondVia()) {
      response.removeTopVia();
      assertThat(response.encode()).hasSizeLessThan(forwarded.length);
    }
    return true;
  }

  private SipMessage soundMessage(byte[] input) {
    SipMessage message;
    try {
      message = SipMessage.parse(input);
    } catch (MalformedException dropped) {
      return null;
    }
    if (message instanceof SipRequest request && request.problem() != null) {
      byte[] refusal = request.response(400, request.problem(), List.of(), tags);
      // Text of the request must not end the refusal early.
      assertThat(new String(refusal, ISO_8859_1)).containsOnlyOnce("\r\n\r\n");
    }
    return message.problem() == null ? message : null;
  }

  private static SipMessage readAgain(byte[] bytes) throws MalformedException {
    SipMessage again = SipMessage.parse(bytes);
    assertThat(again.problem()).isNull();
    return again;
  }

  private static List<Object> frames(byte[] stream, int fragment) {
    var channel = new EmbeddedChannel(new StreamFramer(1 << 16, new ReceiveBudget().new Share(0)));
    for (int at = 0; at < stream.length; at += fragment) {
      channel.writeInbound(
          Unpooled.copiedBuffer(stream, at, Math.min(fragment, stream.length - at)));
    }
    channel.finish();
    return List.copyOf(channel.inboundMessages());
  }
}
