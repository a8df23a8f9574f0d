package dev.proxychain.examples.samples.proxy;

import static java.util.Objects.requireNonNull;

import dev.proxychain.jainsip.header.StrictParserFactory;
import gov.nist.javax.sip.EventScanner;
import gov.nist.javax.sip.EventWrapper;
import gov.nist.javax.sip.SipStackImpl;
import gov.nist.javax.sip.address.AddressFactoryImpl;
import gov.nist.javax.sip.header.HeaderFactoryImpl;
import gov.nist.javax.sip.message.SIPRequest;
import gov.nist.javax.sip.stack.HopImpl;
import gov.nist.javax.sip.stack.MessageChannel;
import gov.nist.javax.sip.stack.MessageProcessor;
import java.io.IOException;
import java.io.StringReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.text.ParseException;
import java.util.ArrayList;
import java.util.EventObject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TooManyListenersException;
import javax.sip.ClientTransaction;
import javax.sip.InvalidArgumentException;
import javax.sip.ListeningPoint;
import javax.sip.PeerUnavailableException;
import javax.sip.SipException;
import javax.sip.SipListener;
import javax.sip.SipProvider;
import javax.sip.address.AddressFactory;
import javax.sip.address.Hop;
import javax.sip.address.SipURI;
import javax.sip.header.HeaderFactory;
import javax.sip.header.RecordRouteHeader;
import javax.sip.header.ViaHeader;
import org.jspecify.annotations.Nullable;

/** JAIN-SIP set up for a proxy: bounded, and sending each request to the hop that it is given. */
final class ProxyStack extends SipStackImpl {
  private static final int BIND_ATTEMPTS = 10;
  private static final String DEFAULTS =
      """
      # The name is also that of the stack's logger, which prints credentials: keep that off.
      javax.sip.STACK_NAME = gov.nist.proxy
      javax.sip.AUTOMATIC_DIALOG_SUPPORT = off
      gov.nist.javax.sip.AUTOMATIC_DIALOG_ERROR_HANDLING = false
      gov.nist.javax.sip.DELIVER_UNSOLICITED_NOTIFY = true

      # The default, a thread for each datagram, costs five times as much.
      gov.nist.javax.sip.THREAD_POOL_SIZE = 1
      gov.nist.javax.sip.REENTRANT_LISTENER = true
      gov.nist.javax.sip.RECEIVE_UDP_BUFFER_SIZE = 4194304
      gov.nist.javax.sip.SEND_UDP_BUFFER_SIZE = 4194304

      gov.nist.javax.sip.MAX_MESSAGE_SIZE = 8192
      gov.nist.javax.sip.MAX_CONNECTIONS = 1024
      gov.nist.javax.sip.MAX_SERVER_TRANSACTIONS = 250000
      # Milliseconds that a datagram may wait, and that a message or a handshake may stall.
      gov.nist.javax.sip.CONGESTION_CONTROL_TIMEOUT = 2000
      gov.nist.javax.sip.READ_TIMEOUT = 10000
      gov.nist.javax.sip.SSL_HANDSHAKE_TIMEOUT = 10000
      # Seconds. The first stands in for timer C, which must be over three minutes.
      gov.nist.javax.sip.MAX_TX_LIFETIME_INVITE = 185
      gov.nist.javax.sip.MAX_TX_LIFETIME_NON_INVITE = 64

      gov.nist.javax.sip.TLS_CLIENT_PROTOCOLS = TLSv1.3,TLSv1.2
      # Phones prove who they are in SIP, and need no certificate.
      gov.nist.javax.sip.TLS_CLIENT_AUTH_TYPE = Disabled
      """;

  private final ProxySettings settings;
  private final Map<String, Peer> listeners = new LinkedHashMap<>();
  private final HeaderFactory headers = new HeaderFactoryImpl();
  private final AddressFactory addresses = new AddressFactoryImpl();
  private volatile @Nullable SipProvider provider;

  private ProxyStack(ProxySettings settings, Properties properties)
      throws PeerUnavailableException {
    super(properties);
    this.settings = settings;
    Peer upstream = settings.upstream();
    networkLayer = new StackSockets(settings.tls(), upstream == null ? null : upstream.address());
    setEnabledCipherSuites(settings.tls().getDefaultSSLParameters().getCipherSuites());
    // MAX_SERVER_TRANSACTIONS has no effect without this.
    unlimitedServerTransactionTableSize = false;
  }

  static ProxyStack create(ProxySettings settings) throws IOException {
    var properties = new Properties();
    properties.load(new StringReader(DEFAULTS));
    properties.setProperty(StrictParserFactory.PROPERTY, StrictParserFactory.class.getName());
    properties.putAll(settings.stackProperties());
    try {
      return new ProxyStack(settings, properties);
    } catch (PeerUnavailableException e) {
      throw new IOException("JAIN-SIP refuses its properties", e);
    }
  }

  /** Opens the listeners. Requests reach {@code listener} only once all of them are open. */
  void listen(SipListener listener) throws IOException {
    List<Peer> wanted = new ArrayList<>(settings.listeners());
    Peer upstream = settings.upstream();
    // JAIN-SIP sends only on a transport that it listens on.
    if (upstream != null
        && wanted.stream().noneMatch(own -> own.transport().equals(upstream.transport()))) {
      InetAddress host = wanted.get(0).address().getAddress();
      wanted.add(new Peer(upstream.transport(), new InetSocketAddress(host, 0)));
    }
    List<ListeningPoint> points = new ArrayList<>();
    try {
      for (Peer address : wanted) {
        points.add(bind(address));
      }
      SipProvider created = createSipProvider(points.get(0));
      for (ListeningPoint point : points) {
        created.addListeningPoint(point);
      }
      provider = created;
      created.addSipListener(listener);
    } catch (SipException | TooManyListenersException e) {
      throw new IOException("JAIN-SIP cannot start", e);
    }
  }

  // JAIN-SIP cannot bind port 0, and another program may take a free port before it does.
  private ListeningPoint bind(Peer wanted) throws IOException, SipException {
    InetAddress host = wanted.address().getAddress();
    for (int attempt = 1; ; attempt++) {
      int port = wanted.port() == 0 ? freePort(host) : wanted.port();
      try {
        ListeningPoint point = createListeningPoint(wanted.host(), port, wanted.transport());
        listeners.put(
            wanted.transport(), new Peer(wanted.transport(), new InetSocketAddress(host, port)));
        return point;
      } catch (InvalidArgumentException taken) {
        if (wanted.port() != 0 || attempt == BIND_ATTEMPTS) {
          throw new IOException(
              "Cannot listen on "
                  + wanted
                  + ". Choose a free port on one of this machine's addresses",
              taken);
        }
      }
    }
  }

  private static int freePort(InetAddress host) throws IOException {
    try (var probe = new ServerSocket(0, 1, host)) {
      return probe.getLocalPort();
    }
  }

  List<Peer> listeners() {
    return List.copyOf(listeners.values());
  }

  SipProvider provider() {
    return requireNonNull(provider);
  }

  ViaHeader via(Peer nextHop, String branch) throws ParseException, InvalidArgumentException {
    Peer own = facing(nextHop);
    return headers.createViaHeader(
        own.host(), own.port(), own.transport().toUpperCase(Locale.ROOT), branch);
  }

  RecordRouteHeader recordRoute(Peer reader, String token) throws ParseException {
    Peer own = facing(reader);
    SipURI uri = addresses.createSipURI(null, own.host());
    uri.setPort(own.port());
    uri.setTransportParam(own.transport());
    uri.setLrParam();
    uri.setParameter(Tokens.PARAMETER, token);
    return headers.createRecordRouteHeader(addresses.createAddress(uri));
  }

  /** Sends a request without a transaction. */
  void send(SIPRequest request, Peer nextHop) throws SipException {
    Peer own = facing(nextHop);
    Hop hop = hopTo(nextHop);
    try {
      MessageChannel channel = createRawMessageChannel(own.host(), own.port(), hop);
      if (channel == null) {
        throw new SipException("No channel to " + nextHop);
      }
      channel.sendMessage(request, hop);
    } catch (IOException e) {
      throw new SipException("Cannot send to " + nextHop, e);
    }
  }

  ClientTransaction newTransaction(SIPRequest request, Peer nextHop) throws SipException {
    request.setApplicationData(hopTo(nextHop));
    return provider().getNewClientTransaction(request);
  }

  /** Replaces JAIN-SIP's routing, which follows the Route and Request-URI that the sender wrote. */
  @Override
  public Hop getNextHop(SIPRequest request) throws SipException {
    if (request.getApplicationData() instanceof Hop hop) {
      return hop;
    }
    throw new SipException("The request was not routed");
  }

  private Peer facing(Peer peer) {
    return requireNonNull(listeners.get(peer.transport()));
  }

  private static Hop hopTo(Peer peer) {
    return new HopImpl(peer.host(), peer.port(), peer.transport());
  }

  @Override
  public void stop() {
    for (MessageProcessor processor : getMessageProcessors()) {
      try {
        removeMessageProcessor(processor);
      } catch (NullPointerException ignored) {
        // A UDP listener whose thread has not run yet throws this, after closing its socket.
      }
    }

    // The event thread is no daemon, and sees that it should stop only when an event wakes it.
    EventScanner events = getEventScanner();
    super.stop();
    if (events != null) {
      events.addEvent(new EventWrapper(new EventObject(this), null));
    }
  }

  /** JAIN-SIP's own takes a second for each stack, which keeps all its tables until then. */
  @Override
  @SuppressWarnings({"deprecation", "removal", "Finalize"})
  protected void finalize() {}
}
