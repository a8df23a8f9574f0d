package dev.proxychain.client.internal.connection;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.client.CapturedLog;
import dev.proxychain.client.internal.wire.ToProxy;
import dev.proxychain.client.internal.wire.ToServer;
import dev.proxychain.client.internal.wire.Wire;
import io.netty.channel.EventLoop;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class LinkTest {
  private static final class Unconcerned implements Link.Listener {
    @Override
    public ToServer.Greeting greeting(int version) {
      return new ToServer.Greeting(version, Wire.NO_CURSOR);
    }

    @Override
    public void onMessage(ToProxy message) {}

    @Override
    public String explain(String failure) {
      return failure;
    }

    @Override
    public void onStateChange() {}
  }

  @Test
  void dialThatAShutdownOvertakesIsNoOutage() throws Exception {
    SslContext tls = SslContextBuilder.forClient().build();
    var group = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
    EventLoop loop = group.next();
    try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        var log = new CapturedLog()) {
      var servers = List.of((InetSocketAddress) server.getLocalSocketAddress());
      var dialer = new Dialer(loop, Runnable::run, () -> tls);
      var link = new Link(servers, dialer, Duration.ofSeconds(30), loop, new Unconcerned());

      loop.execute(
          () -> {
            link.dial();
            loop.execute(link::close);
            var unused = group.shutdownGracefully(0, 10, TimeUnit.SECONDS);
          });

      assertThat(group.awaitTermination(30, TimeUnit.SECONDS)).isTrue();
      assertThat(link.failure()).hasMessage("The credential client is closed");
      assertThat(log.text()).doesNotContain("credential server");
    }
  }
}
