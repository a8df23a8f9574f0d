package dev.proxychain.testing.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.testing.TextRequest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A SIP peer on a free loopback UDP port, with no stack: it sends exactly the bytes it is given,
 * never retransmits, and keeps all that it receives. Thread-safe.
 */
public final class UdpPeer implements AutoCloseable {
  /** How long to wait for what must happen. */
  public static final Duration PATIENCE = Duration.ofSeconds(30);

  private static final Pattern BRANCH = Pattern.compile("z9hG4bK[^;,\\s]+");

  private final DatagramSocket socket;
  private final List<WireMessage> received = new ArrayList<>();
  private final List<WireMessage> untaken = new ArrayList<>();
  private volatile Consumer<WireMessage> handler = message -> {};

  public UdpPeer() {
    this("127.0.0.1");
  }

  /** Takes another loopback address, for a peer that is known by its own. */
  public UdpPeer(String address) {
    try {
      socket = new DatagramSocket(new InetSocketAddress(address, 0));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    var reader = new Thread(this::read, "udp-peer-" + socket.getLocalPort());
    reader.setDaemon(true);
    reader.start();
  }

  /** Returns a loopback address whose UDP port was free just now. */
  public static InetSocketAddress freeAddress() {
    try (var probe =
        new DatagramSocket(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
      return new InetSocketAddress(InetAddress.getLoopbackAddress(), probe.getLocalPort());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the same request as a new transaction. */
  public static TextRequest withNewBranch(TextRequest request) {
    return request.replace(branchOf(request), "z9hG4bK" + UUID.randomUUID());
  }

  static String branchOf(TextRequest request) {
    Matcher branch = BRANCH.matcher(request.text());
    if (!branch.find()) {
      throw new IllegalArgumentException("the request has no branch");
    }
    return branch.group();
  }

  public InetSocketAddress address() {
    return new InetSocketAddress(socket.getLocalAddress(), socket.getLocalPort());
  }

  public String hostPort() {
    return socket.getLocalAddress().getHostAddress() + ":" + socket.getLocalPort();
  }

  /** Returns {@link TextRequest#of} with a new Call-ID, and this peer in Via and Contact. */
  public TextRequest request(String method, String user) {
    return TextRequest.of(method, user, UUID.randomUUID().toString())
        .replace("127.0.0.1:5070", hostPort());
  }

  /** Sets what to do with each message as it arrives, on the reading thread. */
  public void onMessage(Consumer<WireMessage> handler) {
    this.handler = handler;
  }

  public void send(String message, InetSocketAddress destination) {
    byte[] bytes = message.getBytes(UTF_8);
    try {
      socket.send(new DatagramPacket(bytes, bytes.length, destination));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Sends a request and returns its final response, acknowledging an INVITE's failure. */
  public WireMessage exchange(TextRequest request, InetSocketAddress server) {
    send(request.text(), server);
    return finalResponse(request, server);
  }

  /** The second half of {@link #exchange}, for a request that is sent already. */
  public WireMessage finalResponse(TextRequest request, InetSocketAddress server) {
    WireMessage response = take(message -> message.status() >= 200 && message.answers(request));
    if (request.method().equals("INVITE") && response.status() >= 300) {
      send(Dialogs.ackOfFailure(request, response).text(), server);
    }
    return response;
  }

  /**
   * Answers a request, to where it came from.
   *
   * @param headers whole lines to add
   */
  public void respond(WireMessage request, int status, String... headers) {
    List<String> lines = new ArrayList<>(List.of("SIP/2.0 " + status + " Peer"));
    for (String name : List.of("Via", "Record-Route", "From", "Call-ID", "CSeq")) {
      request.headers(name).forEach(value -> lines.add(name + ": " + value));
    }
    String to = request.header("To");
    lines.add("To: " + (to.contains(";tag=") ? to : to + ";tag=peer"));
    if (request.isRequest("INVITE")) {
      lines.add("Contact: <sip:peer@" + hostPort() + ">");
    }
    lines.addAll(List.of(headers));
    lines.add("Content-Length: 0\r\n\r\n");
    send(String.join("\r\n", lines), request.source());
  }

  /** Waits for the oldest message that matches and has not been taken before. */
  public synchronized WireMessage take(Predicate<WireMessage> wanted) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    try {
      for (long left = PATIENCE.toNanos(); left > 0; left = deadline - System.nanoTime()) {
        for (int i = 0; i < untaken.size(); i++) {
          if (wanted.test(untaken.get(i))) {
            return untaken.remove(i);
          }
        }
        TimeUnit.NANOSECONDS.timedWait(this, left);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    throw new AssertionError(
        "The awaited message did not come. The last ones: "
            + received.subList(Math.max(0, received.size() - 3), received.size()));
  }

  /** Returns every message so far that matches, taken or not. */
  public synchronized List<WireMessage> received(Predicate<WireMessage> wanted) {
    return received.stream().filter(wanted).toList();
  }

  private void read() {
    byte[] buffer = new byte[65_535];
    try {
      while (true) {
        var packet = new DatagramPacket(buffer, buffer.length);
        socket.receive(packet);
        String text = new String(buffer, 0, packet.getLength(), UTF_8);
        if (!text.isBlank()) {
          deliver(new WireMessage(text, (InetSocketAddress) packet.getSocketAddress()));
        }
      }
    } catch (IOException | UncheckedIOException e) {
      if (!socket.isClosed()) {
        throw new IllegalStateException("The peer stopped reading", e);
      }
    }
  }

  private void deliver(WireMessage message) {
    synchronized (this) {
      received.add(message);
      untaken.add(message);
      notifyAll();
    }
    handler.accept(message);
  }

  @Override
  public void close() {
    socket.close();
  }
}
