/** Proxychain and Digest for issuers, verifiers and user agents, with no SIP stack. */
module dev.proxychain {
  requires static transitive org.jspecify;
  requires org.bouncycastle.provider;

  exports dev.proxychain;
  exports dev.proxychain.internal.bytes to
      dev.proxychain.client,
      dev.proxychain.identity,
      dev.proxychain.server;
  exports dev.proxychain.internal.chain to
      dev.proxychain.client,
      dev.proxychain.jainsip,
      dev.proxychain.server,
      dev.proxychain.servlet;
  exports dev.proxychain.internal.chain1 to
      dev.proxychain.client,
      dev.proxychain.server;
  exports dev.proxychain.internal.credential to
      dev.proxychain.client,
      dev.proxychain.identity,
      dev.proxychain.jainsip,
      dev.proxychain.server,
      dev.proxychain.servlet;
  exports dev.proxychain.internal.digest to
      dev.proxychain.client,
      dev.proxychain.server;
  exports dev.proxychain.internal.directory to
      dev.proxychain.client,
      dev.proxychain.identity,
      dev.proxychain.server;
  exports dev.proxychain.internal.log to
      dev.proxychain.identity,
      dev.proxychain.jainsip,
      dev.proxychain.runtime,
      dev.proxychain.server,
      dev.proxychain.servlet;
  exports dev.proxychain.internal.sip to
      dev.proxychain.client,
      dev.proxychain.identity,
      dev.proxychain.jainsip,
      dev.proxychain.server,
      dev.proxychain.servlet;
  exports dev.proxychain.internal.support to
      dev.proxychain.client,
      dev.proxychain.server;
  exports dev.proxychain.internal.table to
      dev.proxychain.client,
      dev.proxychain.identity,
      dev.proxychain.jainsip,
      dev.proxychain.server;
}
