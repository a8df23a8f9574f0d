package com.example.registrar;

import dev.proxychain.Authenticator;
import dev.proxychain.jainsip.ServerGuard;
import java.util.Properties;
import java.util.TooManyListenersException;
import javax.sip.InvalidArgumentException;
import javax.sip.SipException;
import javax.sip.SipFactory;
import javax.sip.SipStack;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.stereotype.Component;

/** The JAIN-SIP stack, with the guard in front of the registrar. */
@Component
class SipServer implements DisposableBean {
  private static final Logger log = LoggerFactory.getLogger(SipServer.class);

  private final SipStack stack;

  SipServer(SipSettings sip, Authenticator authenticator, Registrar registrar)
      throws SipException, InvalidArgumentException, TooManyListenersException {
    var properties = new Properties();
    properties.setProperty("javax.sip.STACK_NAME", "gov.nist.registrar");
    properties.setProperty("javax.sip.AUTOMATIC_DIALOG_SUPPORT", "off");
    // By default JAIN-SIP starts a thread for each datagram, and bounds nothing.
    properties.setProperty("gov.nist.javax.sip.THREAD_POOL_SIZE", "1");
    properties.setProperty("gov.nist.javax.sip.REENTRANT_LISTENER", "true");
    properties.setProperty("gov.nist.javax.sip.MAX_MESSAGE_SIZE", "8192");
    properties.setProperty("gov.nist.javax.sip.CONGESTION_CONTROL_TIMEOUT", "2000");
    stack = SipFactory.getInstance().createSipStack(properties);

    var listener = ServerGuard.of(authenticator).protect(stack, registrar);
    stack
        .createSipProvider(stack.createListeningPoint(sip.host(), sip.port(), "udp"))
        .addSipListener(listener);
    log.info("Serving {} at udp://{}:{}", sip.realm(), sip.host(), sip.port());
  }

  @Override
  public void destroy() {
    stack.stop();
  }
}
