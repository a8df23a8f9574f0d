/** What the credential server and the proxy share. It has no API. */
module dev.proxychain.runtime {
  requires dev.proxychain.client;
  requires info.picocli;
  requires io.netty.buffer;
  requires io.netty.codec;
  requires io.netty.codec.http;
  requires io.netty.common;
  requires io.netty.handler;
  requires io.netty.transport;
  requires java.logging;
  requires micrometer.core;
  requires micrometer.registry.prometheus;
  requires org.apache.commons.io;
  requires org.slf4j;
  requires static org.slf4j.simple;

  exports dev.proxychain.runtime to
      dev.proxychain.server;
  exports dev.proxychain.runtime.cli to
      dev.proxychain.server;
  exports dev.proxychain.runtime.file to
      dev.proxychain.server;
  exports dev.proxychain.runtime.monitor to
      dev.proxychain.server;

  opens dev.proxychain.runtime.cli to
      info.picocli;
}
