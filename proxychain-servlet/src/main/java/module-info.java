/** Authentication and caller identity for SIP servlets. */
module dev.proxychain.servlet {
  requires transitive dev.proxychain;
  requires transitive javax.servlet.api;
  requires transitive sip.servlets.spec;
  requires static dev.proxychain.client;
  requires static dev.proxychain.identity;
  requires org.slf4j;

  exports dev.proxychain.servlet;
}
