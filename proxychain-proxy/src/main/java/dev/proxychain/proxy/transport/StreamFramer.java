package dev.proxychain.proxy.transport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.proxychain.proxy.message.SipMessage;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts a stream into messages by their Content-Length (RFC 3261 section 18.3). */
final class StreamFramer extends SimpleChannelInboundHandler<ByteBuf> {
  /** What the framer passes on. */
  sealed interface Frame permits Message, Broken, Ping, WebSocketFramer.ControlPing {}

  /** A whole message. */
  record Message(ByteBuffer bytes) implements Frame {}

  /** The start of a message whose end cannot be found. Nothing more is read after it. */
  record Broken(ByteBuffer start, boolean oversized) implements Frame {}

  /** A keep-alive of two empty lines, which asks for one in return (RFC 5626 section 4.4.1). */
  record Ping() implements Frame {}

  private static final int END_OF_HEAD = 0x0d0a0d0a;
  private static final Pattern CONTENT_LENGTH =
      Pattern.compile(
          "\n(?:content-length|l)[ \t]*:((?:[^\r\n]|\r\n[ \t]){0,64})", Pattern.CASE_INSENSITIVE);
  private static final Pattern DIGITS = Pattern.compile("\\d{1,18}");

  private final int maxBytes;
  private final ReceiveBudget.Share share;
  // A copy, since a few bytes left in a read buffer would hold on to all of it.
  private ByteBuf unfinished = Unpooled.EMPTY_BUFFER;
  private int scanned;
  private int messageLength;
  private int lineEnds;
  private boolean broken;

  StreamFramer(int maxBytes, ReceiveBudget.Share share) {
    this.maxBytes = maxBytes;
    this.share = share;
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, ByteBuf received) {
    ByteBuf in = unfinished.isReadable() ? unfinished.writeBytes(received) : received;
    Consumer<Frame> out = context::fireChannelRead;
    boolean more = !broken;
    while (more) {
      more = readMessage(in, out) && !broken;
    }
    if (broken || !in.isReadable()) {
      forget();
      return;
    }
    if (!unfinished.isReadable() || unfinished.readerIndex() > 0) {
      unfinished = Unpooled.buffer(in.readableBytes()).writeBytes(in);
    }
    if (!share.hold(unfinished.capacity())) {
      giveUp(new Broken(take(unfinished, unfinished.readableBytes()), true), out);
      forget();
    }
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext context) {
    broken = true;
    forget();
  }

  private void forget() {
    unfinished = Unpooled.EMPTY_BUFFER;
    share.release();
  }

  private boolean readMessage(ByteBuf in, Consumer<Frame> out) {
    if (messageLength == 0) {
      skipEmptyLines(in, out);
      readHead(in, out);
    }
    if (messageLength == 0 || in.readableBytes() < messageLength) {
      return false;
    }
    out.accept(new Message(take(in, messageLength)));
    messageLength = 0;
    scanned = 0;
    lineEnds = 0;
    return true;
  }

  private void skipEmptyLines(ByteBuf in, Consumer<Frame> out) {
    boolean pinged = false;
    while (in.isReadable() && isLineEnd(in.getByte(in.readerIndex()))) {
      if (in.readByte() == '\n' && ++lineEnds == 2) {
        lineEnds = 0;
        pinged = true;
      }
    }
    if (pinged) {
      out.accept(new Ping());
    }
  }

  private static boolean isLineEnd(byte b) {
    return b == '\r' || b == '\n';
  }

  private void readHead(ByteBuf in, Consumer<Frame> out) {
    int available = Math.min(in.readableBytes(), maxBytes);
    for (; scanned + Integer.BYTES <= available; scanned++) {
      if (in.getInt(in.readerIndex() + scanned) == END_OF_HEAD) {
        int headLength = scanned + Integer.BYTES;
        long bodyLength = bodyLength(in.toString(in.readerIndex(), headLength, ISO_8859_1));
        if (bodyLength < 0 || headLength + bodyLength > maxBytes) {
          giveUp(new Broken(take(in, headLength), bodyLength >= 0), out);
        } else {
          messageLength = (int) (headLength + bodyLength);
        }
        return;
      }
    }
    if (available == maxBytes) {
      giveUp(new Broken(take(in, maxBytes), true), out);
    }
  }

  /** Returns -1 if the length is unreadable, or given twice. */
  private static long bodyLength(String head) {
    Matcher header = CONTENT_LENGTH.matcher(head);
    String digits = null;
    // Trying the pattern at each line is several times cheaper than searching with it.
    for (int at = head.indexOf('\n'); at >= 0; at = head.indexOf('\n', at + 1)) {
      if (header.region(at, head.length()).lookingAt()) {
        if (digits != null) {
          return -1;
        }
        digits = header.group(1).trim();
      }
    }
    if (digits == null) {
      return 0;
    }
    return DIGITS.matcher(digits).matches() ? Long.parseLong(digits) : -1;
  }

  private void giveUp(Broken frame, Consumer<Frame> out) {
    broken = true;
    out.accept(frame);
  }

  static ByteBuffer take(ByteBuf in, int length) {
    byte[] bytes = new byte[length + SipMessage.ROOM_FOR_EDITS];
    in.readBytes(bytes, 0, length);
    return ByteBuffer.wrap(bytes, 0, length);
  }
}
