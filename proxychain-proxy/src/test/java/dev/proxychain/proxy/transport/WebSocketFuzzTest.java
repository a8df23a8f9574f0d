package dev.proxychain.proxy.transport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.testing.FuzzCases;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CorruptedWebSocketFrameException;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** The handshake and the frames after it, as bytes. */
class WebSocketFuzzTest extends FuzzCases {
  private static final int MAX_BYTES = 20_000;
  private static final int TEXT = 0x01;
  private static final int BINARY = 0x02;
  private static final int PING = 0x09;
  private static final int LAST = 0x80;
  private static final String HANDSHAKE =
      """
      GET / HTTP/1.1\r
      Host: a\r
      Upgrade: websocket\r
      Connection: Upgrade\r
      Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r
      Sec-WebSocket-Protocol: sip\r
      Sec-WebSocket-Version: 13\r
      \r
      """;

  private final ReceiveBudget budget = new ReceiveBudget();

  @Override
  protected List<byte[]> seeds() {
    String frames = frame(TEXT, "one") + frame(LAST | PING, "") + frame(LAST, "x".repeat(130));
    return List.of((HANDSHAKE + frames + frame(LAST | BINARY, "\u00ff")).getBytes(ISO_8859_1));
  }

  @Override
  protected boolean reads(byte[] input) {
    EmbeddedChannel channel = accepted(0);
    try {
      for (int at = 0; at < input.length && channel.isOpen(); at++) {
        channel.writeInbound(Unpooled.wrappedBuffer(input, at, 1));
      }
      assertThat(channel.inboundMessages()).allMatch(StreamFramer.Frame.class::isInstance);
      return channel.isOpen() && !channel.inboundMessages().isEmpty();
    } catch (CorruptedWebSocketFrameException refused) {
      return false;
    } finally {
      channel.finishAndReleaseAll();
    }
  }

  @Test
  void fragmentsAreOneMessageAndMayBeBinary() {
    EmbeddedChannel channel = opened(0);

    write(channel, frame(TEXT, "\u00c3") + frame(LAST, "\u00a9") + frame(LAST | BINARY, "\u00ff"));

    assertThat(channel.inboundMessages())
        .containsExactly(message("\u00c3\u00a9"), message("\u00ff"));
  }

  @Test
  void whatIsNotUtf8IsSentAsBinaryAndRefusedAsText() {
    EmbeddedChannel channel = opened(0);

    write(channel, frame(LAST | TEXT, "\u00ff"));

    assertThat(closeStatus(channel)).isEqualTo(1007);
    assertThat(WebSocketFramer.frameOf(bytes("\u00ff"))).isInstanceOf(BinaryWebSocketFrame.class);
    assertThat(WebSocketFramer.frameOf(bytes("\u00c3\u00a9")))
        .isInstanceOf(TextWebSocketFrame.class);
  }

  @Test
  void fragmentsCannotExceedTheLimit() {
    EmbeddedChannel channel = opened(0);

    write(channel, frame(TEXT, "x".repeat(MAX_BYTES)) + frame(0, "x") + frame(LAST, "x"));

    assertThat(channel.inboundMessages())
        .containsExactly(new StreamFramer.Broken(message("x".repeat(MAX_BYTES)).bytes(), true));
  }

  @Test
  void unfinishedMessagesCountAgainstTheirOwnSource() {
    ReceiveBudget.Share others = budget.new Share(1);
    others.hold((int) Math.min(Integer.MAX_VALUE, ReceiveBudget.TOTAL * 3 / 4));
    String whole = frame(LAST | TEXT, "x".repeat(10_000));

    for (String begun : List.of(whole.substring(0, 9000), frame(TEXT, "x".repeat(9000)))) {
      EmbeddedChannel greedy = opened(1);
      EmbeddedChannel modest = opened(2);
      write(greedy, begun);
      write(modest, begun);

      assertThat(closeStatus(greedy)).isEqualTo(1009);
      assertThat(modest.isOpen()).isTrue();
    }
  }

  @Test
  void handshakeIsLimitedInTimeAndSize() {
    EmbeddedChannel slow = accepted(0);
    EmbeddedChannel large = accepted(0);
    EmbeddedChannel done = opened(0);

    write(slow, "GET / HTTP/1.1\r\n");
    write(large, "GET / HTTP/1.1\r\nCookie: " + "x".repeat(WebSocketHandshake.MAX_REQUEST_BYTES));

    assertThat(large.<ByteBuf>readOutbound().toString(ISO_8859_1)).startsWith("HTTP/1.1 431");
    assertThat(List.of(slow, large, done))
        .map(EmbeddedChannel::isOpen)
        .containsExactly(true, false, true);
    for (EmbeddedChannel channel : List.of(slow, done)) {
      channel.advanceTimeBy(WebSocketHandshake.TIMEOUT.toSeconds(), TimeUnit.SECONDS);
      channel.runPendingTasks();
    }
    assertThat(List.of(slow, done)).map(EmbeddedChannel::isOpen).containsExactly(false, true);
  }

  private EmbeddedChannel accepted(int party) {
    var channel = new EmbeddedChannel();
    channel.freezeTime();
    WebSocketHandshake.addTo(channel.pipeline(), Origins.ANY, MAX_BYTES, budget.new Share(party));
    return channel;
  }

  private EmbeddedChannel opened(int party) {
    EmbeddedChannel channel = accepted(party);
    write(channel, HANDSHAKE);
    channel.releaseOutbound();
    return channel;
  }

  private static int closeStatus(EmbeddedChannel channel) {
    assertThat(channel.isOpen()).isFalse();
    ByteBuf sent = Unpooled.wrappedBuffer(channel.outboundMessages().toArray(ByteBuf[]::new));
    assertThat(sent.getUnsignedByte(0)).isEqualTo((short) 0x88);
    return sent.getChar(2);
  }

  /** Returns a client's frame, whose mask is zero. */
  private static String frame(int first, String payload) {
    int size = payload.length();
    String length =
        size < 126
            ? "" + (char) (0x80 | size)
            : "\u00fe" + (char) (size >> 8) + (char) (size & 0xff);
    return (char) first + length + "\0\0\0\0" + payload;
  }

  private static void write(EmbeddedChannel channel, String text) {
    channel.writeInbound(bytes(text));
  }

  private static ByteBuf bytes(String text) {
    return Unpooled.copiedBuffer(text, ISO_8859_1);
  }

  private static StreamFramer.Message message(String text) {
    return new StreamFramer.Message(ByteBuffer.wrap(text.getBytes(ISO_8859_1)));
  }
}
