package dev.proxychain.benchmarks.testbed.capacity;

import dev.proxychain.ChallengeOutcome;
import dev.proxychain.ClientExchange;
import dev.proxychain.Header;
import dev.proxychain.benchmarks.testbed.rig.Site;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** A UDP socket that makes one call at a time through a proxy: INVITE, ACK and BYE. */
final class Caller implements AutoCloseable {
  // T1, T2 and Timer B of RFC 3261 section 17.
  private static final int FIRST_RESEND_MILLIS = 500;
  private static final int MAX_RESEND_MILLIS = 4000;
  private static final Duration PATIENCE = Duration.ofSeconds(32);
  private static final String CALLEE = "sip:callee@" + Site.REALM;
  private static final Pattern URI_IN_BRACKETS = Pattern.compile("<([^>]*)>");

  private final DatagramSocket socket = new DatagramSocket(Testbed.loopback(0));
  private final String address = Testbed.LOOPBACK + ":" + socket.getLocalPort();
  private final InetSocketAddress proxy;
  private long sequence;

  Caller(InetSocketAddress proxy) throws IOException {
    this.proxy = proxy;
  }

  /**
   * Returns the time from the first INVITE to its 200.
   *
   * @throws IOException if the call fails, with the reason
   */
  Duration call(Subscriber user) throws IOException {
    long start = System.nanoTime();
    List<Header> call =
        List.of(
            new Header("From", "<sip:" + user.name() + "@" + Site.REALM + ">;tag=caller"),
            new Header("Call-ID", sequence + "-" + start + "@" + address),
            new Header("Max-Forwards", "70"));
    SipMessage answer =
        complete(
            user,
            request("INVITE", CALLEE, call)
                .plus("To", "<" + CALLEE + ">")
                .plus("Contact", "<sip:" + user.name() + "@" + address + ">"));
    Duration setUp = Duration.ofNanos(System.nanoTime() - start);

    List<Header> dialog = new ArrayList<>(answer.named("To"));
    uris(answer.header("Record-Route"))
        .forEach(hop -> dialog.add(0, new Header("Route", "<" + hop + ">")));
    String target = uris(answer.header("Contact")).get(0);
    transaction(request("ACK", target, call).plus(dialog)).send(socket, proxy);
    complete(user, request("BYE", target, call).plus(dialog));
    return setUp;
  }

  private static List<String> uris(String header) {
    return URI_IN_BRACKETS.matcher(header).results().map(found -> found.group(1)).toList();
  }

  private static SipMessage request(String method, String uri, List<Header> fields) {
    return new SipMessage(method + " " + uri + " SIP/2.0", fields);
  }

  private SipMessage transaction(SipMessage request) {
    String branch = "z9hG4bK" + socket.getLocalPort() + request.method() + sequence;
    return request
        .plus("Via", "SIP/2.0/UDP " + address + ";branch=" + branch)
        .plus("CSeq", sequence + " " + request.method());
  }

  private SipMessage complete(Subscriber user, SipMessage unsigned) throws IOException {
    ClientExchange exchange = user.begin();
    while (true) {
      sequence++;
      SipMessage request = transaction(unsigned);
      SipMessage response = finalResponse(request.plus(exchange.credentials(request)));
      if (response.status() == 200) {
        return response;
      }
      if (request.method().equals("INVITE")) {
        request("ACK", CALLEE, request.named("Via", "From", "Call-ID", "Max-Forwards"))
            .plus(response.named("To"))
            .plus("CSeq", sequence + " ACK")
            .send(socket, proxy);
      }
      List<Header> challenges = response.named("Proxy-Authenticate");
      if (challenges.isEmpty() || exchange.onChallenge(challenges) != ChallengeOutcome.RETRY) {
        throw new IOException(request.method() + " got " + response.status());
      }
      user.challenged();
    }
  }

  private SipMessage finalResponse(SipMessage request) throws IOException {
    long start = System.nanoTime();
    for (int wait = FIRST_RESEND_MILLIS;
        System.nanoTime() - start < PATIENCE.toNanos();
        wait = Math.min(2 * wait, MAX_RESEND_MILLIS)) {
      request.send(socket, proxy);
      Optional<SipMessage> response = receive(request.header("CSeq"), wait);
      if (response.isPresent()) {
        return response.get();
      }
    }
    throw new IOException(request.method() + " got no answer");
  }

  private Optional<SipMessage> receive(String cseq, int millis) throws IOException {
    socket.setSoTimeout(millis);
    try {
      while (true) {
        DatagramPacket packet = SipMessage.newPacket();
        socket.receive(packet);
        SipMessage response = SipMessage.parse(packet);
        if (response.status() >= 200 && response.header("CSeq").equals(cseq)) {
          return Optional.of(response);
        }
      }
    } catch (SocketTimeoutException silence) {
      return Optional.empty();
    }
  }

  @Override
  public void close() {
    socket.close();
  }
}
