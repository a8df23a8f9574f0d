package dev.proxychain.client.internal.wire;

import dev.proxychain.client.internal.binary.Input;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.CorruptedFrameException;
import java.util.List;
import java.util.function.Function;

/**
 * Reads frames. A bad one raises a {@link CorruptedFrameException}, and nothing after it is read.
 */
final class FrameDecoder extends ByteToMessageDecoder {
  private final Function<Input, Object> format;
  private boolean broken;

  FrameDecoder(Function<Input, Object> format) {
    this.format = format;
  }

  @Override
  protected void decode(ChannelHandlerContext context, ByteBuf bytes, List<Object> messages) {
    if (broken) {
      bytes.skipBytes(bytes.readableBytes());
      return;
    }
    if (bytes.readableBytes() < Integer.BYTES) {
      return;
    }
    try {
      long length = bytes.getUnsignedInt(bytes.readerIndex());
      Input.require(length <= Wire.MAX_FRAME_LENGTH, "it is longer than 1 MiB");
      if (bytes.readableBytes() >= Integer.BYTES + length) {
        var frame = new Input(bytes.skipBytes(Integer.BYTES).readSlice((int) length));
        Object message = format.apply(frame);
        frame.end();
        messages.add(message);
      }
    } catch (IllegalArgumentException e) {
      broken = true;
      throw new CorruptedFrameException("Bad frame: " + e.getMessage(), e);
    }
  }
}
