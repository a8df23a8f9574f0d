package dev.proxychain.examples.phone;

import dev.proxychain.jainsip.header.StrictParserFactory;
import gov.nist.javax.sip.SipProviderImpl;
import gov.nist.javax.sip.SipStackImpl;
import gov.nist.javax.sip.stack.HopImpl;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Properties;
import javax.sip.DialogTerminatedEvent;
import javax.sip.InvalidArgumentException;
import javax.sip.ListeningPoint;
import javax.sip.PeerUnavailableException;
import javax.sip.SipException;

/** A JAIN-SIP stack that sends every message to one proxy, whatever a Route or Via says. */
final class PhoneStack extends SipStackImpl {
  private static final int BIND_ATTEMPTS = 10;

  private final ProxyAddress proxy;

  PhoneStack(ProxyAddress proxy, PhoneSockets sockets) throws PeerUnavailableException {
    super(properties());
    this.proxy = proxy;
    this.networkLayer = sockets;
    setMessageParserFactory(stack -> new PhoneParser());
    String host = proxy.address().getAddress().getHostAddress();
    setAddressResolver(hop -> new HopImpl(host, proxy.address().getPort(), proxy.transport()));
    setEnabledProtocols(new String[] {"TLSv1.3", "TLSv1.2"});
    setEnabledCipherSuites(sockets.tls().getDefaultSSLParameters().getCipherSuites());
  }

  private static Properties properties() {
    var properties = new Properties();
    // The name is also that of its logger.
    properties.setProperty("javax.sip.STACK_NAME", "gov.nist.phone");
    properties.setProperty("gov.nist.javax.sip.THREAD_POOL_SIZE", "1");
    properties.setProperty("gov.nist.javax.sip.MAX_MESSAGE_SIZE", "65535");
    properties.setProperty("gov.nist.javax.sip.MAX_FORK_TIME_SECONDS", "32");
    properties.setProperty(StrictParserFactory.PROPERTY, StrictParserFactory.class.getName());
    return properties;
  }

  /** Listens on a free port of the local address that faces the proxy. */
  ListeningPoint listen() throws IOException, SipException {
    for (int attempt = 1; ; attempt++) {
      InetSocketAddress free = freeAddress();
      try {
        return createListeningPoint(
            free.getAddress().getHostAddress(), free.getPort(), proxy.transport());
      } catch (InvalidArgumentException takenMeanwhile) {
        if (attempt == BIND_ATTEMPTS) {
          throw new IOException("No local port is free", takenMeanwhile);
        }
      }
    }
  }

  // JAIN-SIP cannot bind port 0. Connecting a datagram socket sends nothing.
  private InetSocketAddress freeAddress() throws IOException {
    try (var probe = new DatagramSocket()) {
      probe.connect(proxy.address());
      // Without its scope, which has no place in a SIP URI.
      InetAddress local = InetAddress.getByAddress(probe.getLocalAddress().getAddress());
      return new InetSocketAddress(local, probe.getLocalPort());
    }
  }

  /** Stops in the background, since JAIN-SIP sleeps for a second after closing its sockets. */
  void stopSoon() {
    var stopper = new Thread(this::stopAllThreads, "phone-stop");
    stopper.setDaemon(true);
    stopper.start();
  }

  // The event thread is no daemon, and sees that it should stop only when an event wakes it.
  private void stopAllThreads() {
    List<SipProviderImpl> providers = List.copyOf(sipProviders);
    stop();
    providers.forEach(
        provider -> provider.handleEvent(new DialogTerminatedEvent(provider, null), null));
  }
}
