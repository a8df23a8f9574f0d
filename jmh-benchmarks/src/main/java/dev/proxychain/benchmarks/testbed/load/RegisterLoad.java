package dev.proxychain.benchmarks.testbed.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Phones that each register once with Digest, over one UDP socket. It works on the calling thread,
 * with hashes made in advance and no pipeline, since it must cost less than the registrar does.
 */
public final class RegisterLoad {
  private static final int SOCKET_BUFFER_BYTES = 4 << 20;
  private static final int MAX_DATAGRAM_BYTES = 8192;
  // A generator that has fallen behind must still read its socket.
  private static final int MAX_BURST = 100;
  private static final long IDLE_NANOS = 500_000;
  private static final Pattern PARAMETER = Pattern.compile("(nonce|opaque)=\"([^\"]*)\"");

  private final String realm;
  private final MessageDigest md5 = MessageDigest.getInstance("MD5");
  private final String ha2;
  private final List<Phone> phones = new ArrayList<>();
  private final PriorityQueue<Retry> retries =
      new PriorityQueue<>(Comparator.comparingLong(Retry::dueNanos));
  private final ByteBuffer buffer = ByteBuffer.allocateDirect(MAX_DATAGRAM_BYTES);
  private final Tally tally = new Tally();
  private String localAddress = "";
  private int ended;

  private static final class Phone {
    final int number;
    final String name;
    final String ha1;
    int sequence;
    // Null before its turn and after its end.
    byte @Nullable [] request;

    Phone(int number, String name, String ha1) {
      this.number = number;
      this.name = name;
      this.ha1 = ha1;
    }
  }

  /** Timer E of RFC 3261 section 17.1.2.2, and the time that counts towards timer F. */
  private record Retry(
      long dueNanos, Phone phone, int sequence, long intervalMillis, long waitedMillis) {}

  public RegisterLoad(String realm) throws NoSuchAlgorithmException {
    this.realm = realm;
    this.ha2 = hash("REGISTER:sip:" + realm);
  }

  public void add(String name, String password) {
    phones.add(new Phone(phones.size(), name, hash(name + ":" + realm + ":" + password)));
  }

  /**
   * Starts the phones at a fixed rate whatever the replies, and returns once each has a final
   * response or has timed out. A registration is tallied as a call. Call it only once.
   */
  public Tally run(int registrarPort, int perSecond) throws IOException {
    try (var socket = DatagramChannel.open(StandardProtocolFamily.INET)) {
      socket.setOption(StandardSocketOptions.SO_RCVBUF, SOCKET_BUFFER_BYTES);
      socket.setOption(StandardSocketOptions.SO_SNDBUF, SOCKET_BUFFER_BYTES);
      socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), registrarPort));
      socket.configureBlocking(false);
      localAddress = Sockets.LOOPBACK + ":" + socket.socket().getLocalPort();
      long start = System.nanoTime();
      while (ended < phones.size()) {
        boolean behind = startDue(socket, start, perSecond);
        receiveAll(socket);
        retryDue(socket);
        if (!behind) {
          LockSupport.parkNanos(IDLE_NANOS);
        }
      }
    }
    return tally;
  }

  /** Returns whether it stopped at a full burst. */
  private boolean startDue(DatagramChannel socket, long start, int perSecond) throws IOException {
    for (int burst = 0; burst < MAX_BURST; burst++) {
      long late = System.nanoTime() - start - TimeUnit.SECONDS.toNanos(tally.started) / perSecond;
      if (tally.started == phones.size() || late < 0) {
        return false;
      }
      tally.late(late);
      register(socket, phones.get((int) tally.started++), "");
    }
    return true;
  }

  private void register(DatagramChannel socket, Phone phone, String credentials)
      throws IOException {
    int sequence = ++phone.sequence;
    String user = "sip:" + phone.name + "@";
    String text =
        ("REGISTER sip:" + realm + " SIP/2.0\r\n")
            + ("Via: SIP/2.0/UDP " + localAddress + ";rport")
            + (";branch=z9hG4bK" + phone.number + "-" + sequence + "\r\n")
            + "Max-Forwards: 70\r\n"
            + ("From: <" + user + realm + ">;tag=" + phone.number + "\r\n")
            + ("To: <" + user + realm + ">\r\n")
            + ("Call-ID: " + phone.number + "@" + localAddress + "\r\n")
            + ("CSeq: " + sequence + " REGISTER\r\n")
            + ("Contact: <" + user + localAddress + ">\r\n")
            + credentials
            + "Expires: 3600\r\n"
            + Sdp.NO_BODY;
    phone.request = text.getBytes(ISO_8859_1);
    send(socket, phone, Resender.T1_MILLIS, 0);
  }

  private void send(DatagramChannel socket, Phone phone, long intervalMillis, long waitedMillis)
      throws IOException {
    socket.write(buffer.clear().put(requireNonNull(phone.request)).flip());
    long wait = Math.min(intervalMillis, Resender.TIMEOUT_MILLIS - waitedMillis);
    long due = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(wait);
    retries.add(new Retry(due, phone, phone.sequence, intervalMillis, waitedMillis + wait));
  }

  private void retryDue(DatagramChannel socket) throws IOException {
    long now = System.nanoTime();
    while (!retries.isEmpty() && retries.element().dueNanos - now <= 0) {
      Retry retry = retries.remove();
      if (retry.phone.request == null || retry.phone.sequence != retry.sequence) {
        continue;
      }
      if (retry.waitedMillis >= Resender.TIMEOUT_MILLIS) {
        tally.fail("REGISTER got no answer");
        end(retry.phone);
      } else {
        tally.retransmissions++;
        long interval = Math.min(2 * retry.intervalMillis, Resender.T2_MILLIS);
        send(socket, retry.phone, interval, retry.waitedMillis);
      }
    }
  }

  private void receiveAll(DatagramChannel socket) throws IOException {
    while (socket.read(buffer.clear()) > 0) {
      byte[] bytes = new byte[buffer.flip().remaining()];
      buffer.get(bytes);
      var text = new String(bytes, ISO_8859_1);
      // Anything else is a keep-alive or a provisional response.
      if (text.startsWith("SIP/2.0 ") && !text.startsWith("SIP/2.0 1")) {
        onFinalResponse(socket, new Message(text));
      }
    }
  }

  private void onFinalResponse(DatagramChannel socket, Message response) throws IOException {
    String id = response.value("Call-ID");
    Phone phone = phones.get(Integer.parseInt(id, 0, id.indexOf('@'), 10));
    if (phone.request == null || !response.value("CSeq").equals(phone.sequence + " REGISTER")) {
      return;
    }
    if (response.status() == 401 && phone.sequence == 1) {
      tally.challenges++;
      register(socket, phone, answer(phone, response));
      return;
    }
    if (response.status() == 200) {
      tally.complete();
    } else {
      tally.fail("REGISTER got " + response.status());
    }
    end(phone);
  }

  /** Returns an Authorization line with MD5 and {@code qop=auth} (RFC 2617 section 3.2.2). */
  private String answer(Phone phone, Message response) {
    String nonce = "";
    String echoed = "";
    for (String challenge : response.values("WWW-Authenticate")) {
      if (challenge.startsWith("Digest ") && echoed.isEmpty()) {
        for (Matcher found = PARAMETER.matcher(challenge); found.find(); ) {
          nonce = found.group(1).equals("nonce") ? found.group(2) : nonce;
          echoed += ", " + found.group();
        }
      }
    }
    String cnonce = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    String proof = hash(phone.ha1 + ":" + nonce + ":00000001:" + cnonce + ":auth:" + ha2);
    return ("Authorization: Digest username=\"" + phone.name + "\", realm=\"" + realm + "\"")
        + (echoed + ", uri=\"sip:" + realm + "\", algorithm=MD5, qop=auth, nc=00000001")
        + (", cnonce=\"" + cnonce + "\", response=\"" + proof + "\"\r\n");
  }

  private String hash(String text) {
    return HexFormat.of().formatHex(md5.digest(text.getBytes(UTF_8)));
  }

  private void end(Phone phone) {
    phone.request = null;
    ended++;
  }
}
