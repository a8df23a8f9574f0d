package dev.proxychain.proxy.transport;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelConfig;
import io.netty.channel.RecvByteBufAllocator;
import io.netty.util.UncheckedBooleanSupplier;
import java.nio.ByteBuffer;

/**
 * The buffer of one socket's {@code recvmmsg}, which is used again for every read. Each slot costs
 * time even when it stays empty, so their number follows the load. A read that leaves one empty has
 * drained the socket, and saves the system call that would find that out.
 */
final class DatagramSlots implements RecvByteBufAllocator, RecvByteBufAllocator.ExtendedHandle {
  private static final int MIN_SLOTS = 2;
  private static final int MAX_SLOTS = 32;
  // More than the SIP thread handles in a turn, so that an overload shows in its backlog.
  private static final int MAX_READS_IN_A_TURN = 8;

  private final int slotBytes;
  private final ByteBuf buffer;
  private int slots = MIN_SLOTS;
  private int reads;
  private boolean filled;
  private int lastBytesRead;
  private int attemptedBytesRead;

  DatagramSlots(int slotBytes) {
    this.slotBytes = slotBytes;
    // The JDK's memory, which is freed with the socket.
    this.buffer = Unpooled.wrappedBuffer(ByteBuffer.allocateDirect(MAX_SLOTS * slotBytes));
  }

  @Override
  public ExtendedHandle newHandle() {
    return this;
  }

  @Override
  public void reset(ChannelConfig config) {
    reads = 0;
  }

  @Override
  public ByteBuf allocate(ByteBufAllocator allocator) {
    return buffer.retainedSlice(0, guess()).clear();
  }

  @Override
  public int guess() {
    return slots * slotBytes;
  }

  @Override
  public void incMessagesRead(int datagrams) {
    reads++;
    filled = datagrams >= slots;
    slots = Math.max(MIN_SLOTS, Math.min(MAX_SLOTS, 2 * datagrams));
  }

  @Override
  public boolean continueReading() {
    return filled && reads < MAX_READS_IN_A_TURN;
  }

  @Override
  public boolean continueReading(UncheckedBooleanSupplier maybeMoreData) {
    return continueReading();
  }

  @Override
  public void readComplete() {}

  @Override
  public void lastBytesRead(int bytes) {
    lastBytesRead = bytes;
  }

  @Override
  public int lastBytesRead() {
    return lastBytesRead;
  }

  @Override
  public void attemptedBytesRead(int bytes) {
    attemptedBytesRead = bytes;
  }

  @Override
  public int attemptedBytesRead() {
    return attemptedBytesRead;
  }
}
