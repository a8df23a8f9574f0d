package dev.proxychain.proxy.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StreamFramerTest {
  private static final String FIRST = "MESSAGE a SIP/2.0\r\nL :\r\n 6\r\n\r\n\r\n\r\nhi";
  private static final String SECOND = "SIP/2.0 200 OK\r\nX-Content-Length: 9\r\n\r\n";

  private static List<String> frames(String stream, int fragment) {
    var channel = new EmbeddedChannel(new StreamFramer(100, new ReceiveBudget().new Share(0)));
    for (int at = 0; at < stream.length(); at += fragment) {
      String part = stream.substring(at, Math.min(stream.length(), at + fragment));
      channel.writeInbound(Unpooled.copiedBuffer(part, UTF_8));
    }
    return channel.inboundMessages().stream().map(StreamFramerTest::describe).toList();
  }

  private static String describe(Object frame) {
    if (frame instanceof StreamFramer.Broken broken) {
      return broken.oversized() ? "oversized" : "malformed";
    }
    return frame instanceof StreamFramer.Message m ? UTF_8.decode(m.bytes()).toString() : "ping";
  }

  @Test
  void findsTheSameFramesAtEveryFragmentSize() {
    String stream = "\r\n" + FIRST + "\r\n\r\n" + SECOND + FIRST;
    for (int size = 1; size <= stream.length(); size++) {
      assertThat(frames(stream, size)).containsExactly(FIRST, "ping", SECOND, FIRST);
    }
  }

  @ParameterizedTest
  @CsvSource({"l: 90, oversized", "l: five, malformed", "l: 0|Content-Length: 7, malformed"})
  void readsNothingAfterAMessageWhoseEndIsInDoubt(String headers, String frame) {
    String stream = "BYE a SIP/2.0\r\n" + headers.replace("|", "\r\n") + "\r\n\r\n" + SECOND;
    assertThat(frames(stream, 1)).containsExactly(frame);
    assertThat(frames(stream, stream.length())).containsExactly(frame);
  }

  @Test
  void headThatNeverEndsIsCutOff() {
    assertThat(frames("x".repeat(300), 7)).containsExactly("oversized");
  }
}
