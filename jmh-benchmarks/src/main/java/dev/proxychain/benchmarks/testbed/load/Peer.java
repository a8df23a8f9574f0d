package dev.proxychain.benchmarks.testbed.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.socket.DatagramPacket;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * Where to send.
 *
 * @param address null if the channel is connected
 */
record Peer(Channel channel, @Nullable InetSocketAddress address) {
  void send(String message) {
    ByteBuf bytes = channel.alloc().ioBuffer(message.length());
    bytes.writeBytes(message.getBytes(ISO_8859_1));
    var unused =
        channel.writeAndFlush(address == null ? bytes : new DatagramPacket(bytes, address));
  }

  void close() {
    var unused = channel.close();
  }
}
