package dev.proxychain.proxy.transport;

import dev.proxychain.internal.log.Causes;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A UDP port on every address, which answers from the address that was asked (RFC 3581 section 4).
 * Java cannot choose the source of one datagram, so each address has sockets of its own. The
 * wildcard's socket gets what is left, and sends what has no address to keep to.
 */
final class WildcardPort implements UdpPort {
  private static final Logger log = LoggerFactory.getLogger(WildcardPort.class);

  private static final int MAX_ADDRESSES = 64;

  private final Map<Integer, DatagramPort> byAddress = new ConcurrentHashMap<>();
  private final InetSocketAddress wildcard;
  private final DatagramReceiver receiver;
  private final Workers workers;
  private final boolean learnsFromTraffic;
  private final UdpPort rest;
  private boolean running;
  private boolean warned;

  WildcardPort(InetSocketAddress wildcard, DatagramReceiver receiver, Workers workers)
      throws IOException {
    this.wildcard = wildcard;
    this.receiver = receiver;
    this.workers = workers;
    this.learnsFromTraffic = Sockets.NATIVE && wildcard.getAddress() instanceof Inet4Address;
    this.rest =
        learnsFromTraffic
            ? new LinuxWildcardSocket(wildcard, this::adopt, receiver, workers)
            : new DatagramPort(wildcard, Flow.NONE, true, receiver, workers);
  }

  @Override
  public void start() {
    synchronized (this) {
      running = true;
    }
    refresh();
    rest.start();
  }

  @Override
  public void refresh() {
    if (learnsFromTraffic) {
      return;
    }
    // The IPv6 wildcard takes IPv4 too.
    boolean onlyIpv4 = wildcard.getAddress() instanceof Inet4Address;
    try {
      NetworkInterface.networkInterfaces()
          .flatMap(NetworkInterface::inetAddresses)
          .filter(address -> !onlyIpv4 || address instanceof Inet4Address)
          .forEach(this::adopt);
    } catch (SocketException e) {
      log.warn("Cannot list this machine's addresses: {}", Causes.describe(e));
    }
  }

  /** Gives an address its own sockets. Returns its id, or {@link Flow#NONE} if it has none. */
  private synchronized int adopt(InetAddress address) {
    int id = idOf(address);
    if (byAddress.containsKey(id)) {
      return id;
    }
    if (!running || id == Flow.NONE || address.isMulticastAddress()) {
      return Flow.NONE;
    }
    if (byAddress.size() == MAX_ADDRESSES) {
      if (!warned) {
        log.warn(
            "Past {} addresses, replies may leave from another. Give each a --listen.",
            MAX_ADDRESSES);
      }
      warned = true;
      return Flow.NONE;
    }
    try {
      var local = new InetSocketAddress(address, wildcard.getPort());
      var port = new DatagramPort(local, id, true, receiver, workers);
      byAddress.put(id, port);
      port.start();
      return id;
    } catch (IOException e) {
      log.debug("Cannot bind {}: {}", address, Causes.describe(e));
      return Flow.NONE;
    }
  }

  /** An id stands in tokens and bindings, so it depends on nothing but the address. */
  private static int idOf(InetAddress address) {
    byte[] bytes = address.getAddress();
    if (address instanceof Inet4Address) {
      return ByteBuffer.wrap(bytes).getInt();
    }
    var crc = new CRC32C();
    crc.update(bytes);
    return (int) crc.getValue();
  }

  @Override
  public void send(Flow flow, byte[] message, Runnable failed) {
    DatagramPort asked = flow.connection() == Flow.NONE ? null : portOf(flow.connection());
    if (asked == null) {
      rest.send(flow, message, failed);
    } else {
      // The address may have moved to another machine.
      asked.send(flow, message, () -> rest.send(flow, message, failed));
    }
  }

  private @Nullable DatagramPort portOf(int id) {
    DatagramPort port = byAddress.get(id);
    if (port != null || !learnsFromTraffic) {
      return port;
    }
    // The flow is from before a restart.
    try {
      return byAddress.get(
          adopt(InetAddress.getByAddress(ByteBuffer.allocate(4).putInt(id).array())));
    } catch (UnknownHostException e) {
      throw new AssertionError("Only another length is unknown", e);
    }
  }

  @Override
  public synchronized void close() throws IOException {
    running = false;
    rest.close();
    for (DatagramPort port : byAddress.values()) {
      port.close();
    }
  }
}
