/** Gets a proxy its credentials from credential servers. */
module dev.proxychain.client {
  requires transitive dev.proxychain;
  requires com.github.benmanes.caffeine;
  requires io.netty.buffer;
  requires io.netty.codec;
  requires io.netty.common;
  requires io.netty.handler;
  requires io.netty.transport;
  requires java.naming;
  requires org.slf4j;

  exports dev.proxychain.client;
  exports dev.proxychain.client.internal.backup to
      dev.proxychain.server;
  exports dev.proxychain.client.internal.binary to
      dev.proxychain.server;
  exports dev.proxychain.client.internal.bundle to
      dev.proxychain.server;
  exports dev.proxychain.client.internal.connection to
      dev.proxychain.server;
  exports dev.proxychain.client.internal.file to
      dev.proxychain.runtime,
      dev.proxychain.server;
  exports dev.proxychain.client.internal.wire to
      dev.proxychain.server;
}
