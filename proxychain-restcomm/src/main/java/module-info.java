/** Stops the RestComm container from relaying requests that no servlet has seen. */
module dev.proxychain.restcomm {
  requires transitive jain.sip.ri;
  requires static transitive org.jspecify;

  exports dev.proxychain.restcomm;
}
