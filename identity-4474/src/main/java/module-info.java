/** Signs and verifies caller identity, with no SIP stack. */
module dev.proxychain.identity {
  requires transitive dev.proxychain;
  requires com.google.gson;
  requires org.apache.httpcomponents.core5.httpcore5;
  requires org.bouncycastle.pkix;
  requires org.bouncycastle.provider;

  exports dev.proxychain.identity;
  exports dev.proxychain.identity.internal.passport to
      dev.proxychain.jainsip,
      dev.proxychain.servlet;
}
