/** Provisions accounts from Java, and runs a credential server in an application. */
module dev.proxychain.server {
  requires transitive dev.proxychain.client;
  requires com.github.benmanes.caffeine;
  requires com.google.gson;
  requires com.h2database;
  requires com.zaxxer.hikari;
  requires dev.proxychain.runtime;
  requires flyway.core;
  requires info.picocli;
  requires io.netty.buffer;
  requires io.netty.codec;
  requires io.netty.common;
  requires io.netty.handler;
  requires io.netty.transport;
  requires java.sql;
  requires micrometer.core;
  requires micrometer.registry.prometheus;
  requires org.apache.commons.csv;
  requires org.apache.commons.io;
  requires org.bouncycastle.pkix;
  requires org.bouncycastle.provider;
  requires org.slf4j;
  // H2 needs this, and as an automatic module cannot say so.
  requires jdk.net;
  // Only the runnable jar serves the HTTP API.
  requires static io.github.bucket4j.core;
  requires static org.eclipse.jetty.server;

  exports dev.proxychain.server;

  // H2 calls the journal's triggers.
  exports dev.proxychain.server.internal.database to
      com.h2database;

  opens dev.proxychain.server.internal.command to
      info.picocli;

  // Flyway reads the migrations through the class loader, which finds only what is open to all.
  opens dev.proxychain.server.schema;
}
