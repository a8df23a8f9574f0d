package dev.proxychain.client.internal.connection;

import io.netty.channel.EventLoopGroup;
import io.netty.util.concurrent.DefaultThreadFactory;

/** Makes event loops for the libraries, which run on the application's version of Netty. */
public final class EventLoops {
  private EventLoops() {}

  /** Returns NIO loops on daemon threads. */
  @SuppressWarnings("deprecation") // Its successor is missing from Netty 4.1.
  public static EventLoopGroup nio(int threads, String name) {
    return new io.netty.channel.nio.NioEventLoopGroup(
        threads, new DefaultThreadFactory(name, true));
  }
}
