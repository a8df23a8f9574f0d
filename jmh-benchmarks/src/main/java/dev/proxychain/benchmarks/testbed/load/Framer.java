package dev.proxychain.benchmarks.testbed.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.TooLongFrameException;
import java.util.List;

/** Cuts a stream into messages. */
final class Framer extends ByteToMessageDecoder {
  private static final int MAX_BYTES = 65_536;

  private final ByteBuf emptyLine = Unpooled.wrappedBuffer("\r\n\r\n".getBytes(ISO_8859_1));

  @Override
  protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
    while (in.isReadable() && in.getByte(in.readerIndex()) <= ' ') {
      in.skipBytes(1);
    }
    int end = ByteBufUtil.indexOf(emptyLine, in);
    if (end >= 0) {
      int headBytes = end + emptyLine.readableBytes() - in.readerIndex();
      var message = new Message(in.toString(in.readerIndex(), headBytes, ISO_8859_1));
      int bytes = headBytes + Integer.parseInt(message.value("Content-Length"));
      if (in.readableBytes() >= bytes) {
        in.skipBytes(bytes);
        out.add(message);
        return;
      }
    }
    if (in.readableBytes() > MAX_BYTES) {
      throw new TooLongFrameException("A message has over " + MAX_BYTES + " bytes");
    }
  }
}
