/** Authentication and caller identity for JAIN-SIP servers and user agents. */
module dev.proxychain.jainsip {
  requires transitive dev.proxychain;
  requires transitive jain.sip.ri;
  requires static dev.proxychain.identity;
  requires org.slf4j;
  // The stack does not start without log4j-over-slf4j, and as an automatic module cannot say so.
  requires log4j;

  exports dev.proxychain.jainsip;
  exports dev.proxychain.jainsip.header;
  exports dev.proxychain.jainsip.identity;

  // The stack makes the header parsers by reflection.
  exports dev.proxychain.jainsip.internal to
      jain.sip.ri;
}
