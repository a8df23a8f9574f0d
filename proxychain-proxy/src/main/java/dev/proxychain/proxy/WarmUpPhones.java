package dev.proxychain.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.proxychain.internal.digest.DigestHash;
import dev.proxychain.proxy.message.SipMessage;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Listener;
import dev.proxychain.proxy.transport.Transport;
import dev.proxychain.proxy.transport.Workers;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * The imaginary callers and callee of one engine of the {@link WarmUp}. They keep no state: each
 * message that the engine sends is turned into the next ones.
 */
final class WarmUpPhones {
  // Addresses for documentation (RFC 5737). Nothing is sent to them.
  static final Listener PROXY =
      Listener.at(Transport.UDP, new InetSocketAddress("192.0.2.1", 5060));
  static final Flow CALLEE = new Flow(PROXY, new InetSocketAddress("192.0.2.2", 5060));
  private static final Flow CALLER = new Flow(PROXY, new InetSocketAddress("192.0.2.3", 5060));

  private static final String REALM = WarmUpAccounts.REALM;
  private static final String SDP =
      "v=0\r\no=- 1 1 IN IP4 192.0.2.3\r\ns=-\r\nt=0 0\r\nm=audio 6000 RTP/AVP 0\r\n";
  private static final long PATIENCE_MILLIS = 200;
  // A registrar's first load is every phone at once.
  private static final int REGISTRATIONS_FOR_A_CALL = 7;

  private final BlockingQueue<byte[]> received = new LinkedBlockingQueue<>(4096);
  private final Workers workers;
  private final int users;
  private final boolean registers;
  private int started;
  private int ended;
  private int completed;
  private boolean keepsUp = true;

  WarmUpPhones(Workers workers, int users, boolean registers) {
    this.workers = workers;
    this.users = users;
    this.registers = registers;
  }

  /** Takes what the engine sends, on any thread. */
  void take(byte[] message) {
    var unused = received.offer(message);
  }

  long completedCalls() {
    return completed;
  }

  /** Makes calls from start to end. Where the engine is the registrar, phones register first. */
  void call(int count) throws InterruptedException {
    for (int n = registers ? REGISTRATIONS_FOR_A_CALL : 1; n > 0; n--) {
      burst(count);
    }
    // Every other round goes through the workers' queues, as an overload does.
    keepsUp = !keepsUp;
  }

  private void burst(int phones) throws InterruptedException {
    int goal = ended + phones;
    for (int n = 0; n < phones; n++) {
      send(request(registers ? "REGISTER" : "INVITE", started++, 1, "", ""));
    }
    while (ended < goal) {
      byte[] message = received.poll(PATIENCE_MILLIS, MILLISECONDS);
      if (message == null) {
        return;
      }
      String text = new String(message, ISO_8859_1);
      if (text.startsWith("SIP/")) {
        onResponse(text);
      } else {
        onRequest(text);
      }
    }
  }

  private void onRequest(String request) {
    String rest = request.substring(request.indexOf('\r'));
    if (request.startsWith("INVITE")) {
      String tagged =
          rest.replace(">\r\nCall-ID", ">;tag=callee\r\nCall-ID")
              .replace("P-Asserted-Identity", "Server");
      deliver("SIP/2.0 180 Ringing".concat(tagged), CALLEE);
      deliver("SIP/2.0 200 OK".concat(tagged), CALLEE);
    } else if (request.startsWith("BYE")) {
      deliver("SIP/2.0 200 OK".concat(rest.replace("P-Asserted-Identity", "Server")), CALLEE);
    }
  }

  private void onResponse(String response) {
    int call = Integer.parseInt(between(response, "Call-ID: ", '-'));
    String method = between(response, "CSeq: ", '\r').substring(2);
    String toTag = between(response, "\nTo: ", '\r');
    toTag = toTag.substring(toTag.indexOf('>') + 1);
    if (response.startsWith("SIP/2.0 401") || response.startsWith("SIP/2.0 407")) {
      if (method.equals("INVITE")) {
        send(request("ACK", call, 1, toTag, ""));
      }
      boolean inDialog = method.equals("BYE");
      String more = credentials(method, call, between(response, "nonce=\"", '"'));
      // A challenge repeats no Route, so the BYE has kept it in From.
      String route = inDialog ? "Route: " + between(response, "From: \"", '"') + "\r\n" : "";
      send(request(method, call, inDialog ? 4 : 2, inDialog ? toTag : "", route + more));
    } else if (response.startsWith("SIP/2.0 200")) {
      switch (method) {
        case "REGISTER" -> {
          if (call % REGISTRATIONS_FOR_A_CALL == 0) {
            send(request("INVITE", call, 1, "", ""));
          } else {
            ended++;
          }
        }
        case "INVITE" -> {
          String route = between(response, "Record-Route: ", '\r');
          send(request("ACK", call, 2, toTag, "Route: " + route + "\r\n"));
          send(
              request("BYE", call, 3, toTag, "Route: " + route + "\r\n")
                  .replace("From: ", "From: \"" + route + "\" "));
        }
        default -> {
          ended++;
          completed++;
        }
      }
    } else if (!response.startsWith("SIP/2.0 1")) {
      // On a busy machine the warm-up's short timers can run out.
      ended++;
    }
  }

  private String credentials(String method, int call, String nonce) {
    String ha1 = DigestHash.MD5.hex(user(call) + ":" + REALM + ":" + WarmUpAccounts.PASSWORD);
    String ha2 = DigestHash.MD5.hex(method + ":" + target(method, call));
    return (method.equals("REGISTER") ? "Authorization" : "Proxy-Authorization")
        + ": Digest username=\""
        + user(call)
        + "\", realm=\""
        + REALM
        + "\",nonce=\""
        + nonce
        + "\",uri=\""
        + target(method, call)
        + "\",cnonce=\"6b8b\",nc=00000001,qop=auth,algorithm=MD5,response=\""
        + DigestHash.MD5.hex(ha1 + ":" + nonce + ":00000001:6b8b:auth:" + ha2)
        + "\"\r\n";
  }

  /** Each user calls itself. The spelling varies as that of real phones does. */
  private String request(String method, int call, int sequence, String toTag, String more) {
    String address = "<sip:" + user(call) + "@" + REALM + ">";
    String body = method.equals("INVITE") ? SDP : "";
    return method
        + " "
        + target(method, call)
        + " SIP/2.0\r\n"
        + "Via: SIP/2.0/UDP "
        + (call % 4 == 0 ? "10.0.0.10;rport" : "192.0.2.3:5060")
        + ";branch=z9hG4bK-"
        + call
        + "-"
        + sequence
        + (more.startsWith("Route") ? method : "")
        + "\r\nMax-Forwards: 70\r\n"
        + more
        + "From: "
        + (call % 3 == 0 && toTag.isEmpty() ? "\"A User\" " : "")
        + address
        + ";tag="
        + (call % 2 == 0 ? "Ab-" : "")
        + call
        + "\r\nTo: "
        + address
        + toTag
        + "\r\nCall-ID: "
        + call
        + "-"
        + "0123456789abcdef".substring(call % 16)
        + "@192.0.2.3"
        + "\r\nCSeq: "
        + sequence
        + " "
        + method
        + "\r\nContact: <sip:"
        + user(call)
        + "@192.0.2.3:5060>"
        + (method.equals("REGISTER") ? "\r\nExpires: 3600" : "")
        + (call % 2 == 0
            ? "\r\nUser-Agent: Warm-up\r\nAllow: INVITE, ACK, BYE\r\nSupported: timer"
            : "")
        + (body.isEmpty() ? "" : "\r\nContent-Type: application/sdp")
        + "\r\nContent-Length: "
        + (call % 2 == 0 ? "" : "  ")
        + body.length()
        + "\r\n\r\n"
        + body;
  }

  private String target(String method, int call) {
    return method.equals("REGISTER")
        ? "sip:" + REALM
        : "sip:" + user(call) + "@" + (call % 2 == 0 ? REALM : "192.0.2.1:5060");
  }

  private String user(int call) {
    return (call % 2 == 0 ? "user" : "+1555") + call % users;
  }

  private static String between(String text, String before, char after) {
    int start = text.indexOf(before) + before.length();
    return text.substring(start, text.indexOf(after, start));
  }

  private void send(String request) {
    deliver(request, CALLER);
  }

  private void deliver(String message, Flow from) {
    byte[] bytes =
        Arrays.copyOf(message.getBytes(ISO_8859_1), message.length() + SipMessage.ROOM_FOR_EDITS);
    // A new flow, as a socket makes for each datagram.
    var flow = new Flow(PROXY, from.remote());
    workers.dispatch(
        requireNonNull(workers.parse(bytes, message.length(), flow, Set.of(), false)),
        keepsUp,
        () -> {});
  }
}
