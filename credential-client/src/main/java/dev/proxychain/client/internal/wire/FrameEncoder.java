package dev.proxychain.client.internal.wire;

import dev.proxychain.client.internal.binary.Output;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.EncoderException;
import io.netty.handler.codec.MessageToByteEncoder;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Writes each message as a frame, or as several if it is a batch that is too long for one. */
final class FrameEncoder<T> extends MessageToByteEncoder<T> {
  private final BiConsumer<Output, T> format;
  private final Function<T, List<T>> splitter;

  /**
   * @param splitter returns smaller messages that say the same, or none if there are none
   */
  FrameEncoder(Class<T> type, BiConsumer<Output, T> format, Function<T, List<T>> splitter) {
    super(type);
    this.format = format;
    this.splitter = splitter;
  }

  @Override
  protected void encode(ChannelHandlerContext context, T message, ByteBuf bytes) {
    int start = bytes.writerIndex();
    format.accept(new Output(bytes.writeInt(0)), message);
    int length = bytes.writerIndex() - start - Integer.BYTES;
    if (length <= Wire.MAX_FRAME_LENGTH) {
      bytes.setInt(start, length);
      return;
    }
    List<T> parts = splitter.apply(message);
    if (parts.isEmpty()) {
      throw new EncoderException("A message of " + length + " bytes does not fit in a frame");
    }
    bytes.writerIndex(start);
    parts.forEach(part -> encode(context, part, bytes));
  }
}
