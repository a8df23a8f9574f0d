package dev.proxychain.jainsip.testing;

import dev.proxychain.testing.conformance.UdpPeer;
import gov.nist.javax.sip.EventScanner;
import gov.nist.javax.sip.EventWrapper;
import gov.nist.javax.sip.SipStackImpl;
import gov.nist.javax.sip.message.MessageFactoryImpl;
import gov.nist.javax.sip.message.SIPRequest;
import java.net.InetSocketAddress;
import java.text.ParseException;
import java.util.EventObject;
import java.util.Map;
import java.util.Properties;
import javax.sip.InvalidArgumentException;
import javax.sip.ListeningPoint;
import javax.sip.SipException;
import javax.sip.SipProvider;

/** An application's own stack on a free loopback port, with JAIN-SIP's defaults unless told. */
public final class TestStack implements AutoCloseable {
  public static final String DIALOGS = "javax.sip.AUTOMATIC_DIALOG_SUPPORT";
  public static final Map<String, String> TUNED =
      Map.of(
          "gov.nist.javax.sip.THREAD_POOL_SIZE", "1",
          "gov.nist.javax.sip.REENTRANT_LISTENER", "true");

  public final SipStackImpl stack;
  public final SipProvider provider;
  public final InetSocketAddress address;

  public TestStack(String transport, Map<String, String> settings) throws SipException {
    var properties = new Properties();
    properties.setProperty("javax.sip.STACK_NAME", "gov.nist.test");
    properties.putAll(settings);
    stack = new SipStackImpl(properties);
    address = listen(transport);
    provider = stack.createSipProvider((ListeningPoint) stack.getListeningPoints().next());
  }

  // Another program can take a free port first, or hold the same number for TCP.
  private InetSocketAddress listen(String transport) throws SipException {
    for (int attempt = 0; ; attempt++) {
      InetSocketAddress free = UdpPeer.freeAddress();
      try {
        stack.createListeningPoint("127.0.0.1", free.getPort(), transport);
        return free;
      } catch (InvalidArgumentException taken) {
        if (attempt == 10) {
          throw new SipException("no free port", taken);
        }
      }
    }
  }

  public static SIPRequest parse(String request) throws ParseException {
    return (SIPRequest) new MessageFactoryImpl().createRequest(request);
  }

  @Override
  public void close() {
    // In the background, because stop() sleeps for a second.
    var stopper = new Thread(this::stop);
    stopper.setDaemon(true);
    stopper.start();
  }

  // The event thread holds the stack and its listener until an event wakes it.
  private void stop() {
    EventScanner events = stack.getEventScanner();
    stack.stop();
    if (events != null) {
      events.addEvent(new EventWrapper(new EventObject(this), null));
    }
  }
}
