package dev.proxychain.client.internal.wire;

import io.netty.channel.ChannelPipeline;
import java.util.List;

/** The protocol's limits, and its codecs for either end. */
public final class Wire {
  public static final int VERSION = 2;

  /** The version that has one realm and no directory. Both ends still speak it. */
  public static final int FIRST_VERSION = 1;

  /** The most bytes in a frame, after its length. */
  public static final int MAX_FRAME_LENGTH = 1 << 20;

  /** The most queries, grants or revocations in one message. */
  public static final int MAX_BATCH = 512;

  /** The most leases in one offer or query. */
  public static final int MAX_LEASES = 16;

  /** The most queries that a proxy leaves unanswered on one connection. */
  public static final int MAX_OPEN_QUERIES = 10_000;

  /** The most accounts of a preload that a server sends ahead of their acknowledgement. */
  public static final int PRELOAD_WINDOW = 4096;

  /** The cursor of a proxy that holds nothing, and so has nothing to catch up on. */
  public static final long NO_CURSOR = -1;

  private Wire() {}

  /** Adds handlers that read {@link ToServer} messages and write {@link ToProxy} messages. */
  public static void addServerCodec(ChannelPipeline pipeline) {
    pipeline.addLast(
        new FrameDecoder(ToServerFormat::read),
        new FrameEncoder<>(ToProxy.class, ToProxyFormat::write, ToProxyFormat::halves));
  }

  /** Adds handlers that read {@link ToProxy} messages and write {@link ToServer} messages. */
  public static void addProxyCodec(ChannelPipeline pipeline) {
    pipeline.addLast(
        new FrameDecoder(ToProxyFormat::read),
        new FrameEncoder<>(ToServer.class, ToServerFormat::write, message -> List.of()));
  }

  static <T> List<T> atMost(int max, List<T> items) {
    if (items.size() > max) {
      throw new IllegalArgumentException("A message lists at most " + max + " of these");
    }
    return List.copyOf(items);
  }
}
