package dev.proxychain.benchmarks.testbed.load;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.channel.Channel;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** One of the {@link SrvPhones}, with a socket of its own. */
final class SrvPhone {
  private static final long NAT_NANOS = SECONDS.toNanos(30);

  final Sockets sockets;
  final Subscriber user;
  final List<InetSocketAddress> proxies;
  private final SrvPhones all;
  private final Channel channel;
  private final boolean behindNat;
  private final Map<InetSocketAddress, Long> lastSent = new HashMap<>();
  private final Map<String, Consumer<Message>> byBranch = new HashMap<>();
  private long branches;
  private int registerSequence;
  private boolean registering;
  private boolean registered;

  SrvPhone(SrvPhones all, Subscriber user, List<InetSocketAddress> proxies, boolean behindNat) {
    this.all = all;
    this.sockets = all.sockets;
    this.user = user;
    this.proxies = proxies;
    this.behindNat = behindNat;
    this.channel = sockets.listen(Link.UDP, this::onMessage);
  }

  String address() {
    return "<sip:" + user.name() + "@" + user.realm() + ">";
  }

  String contact() {
    return "<sip:" + user.name() + "@" + Sockets.localAddress(channel) + ">";
  }

  String newVia() {
    return "SIP/2.0/UDP "
        + Sockets.localAddress(channel)
        + ";rport;branch=z9hG4bK"
        + user.name().substring(1)
        + "-"
        + branches++;
  }

  /** Returns the way to a proxy, through which that can then reach us for a while. */
  Peer open(InetSocketAddress proxy) {
    lastSent.put(proxy, System.nanoTime());
    return new Peer(channel, proxy);
  }

  /** Passes on the responses to the request with this Via, for as long as any can come. */
  void expect(String via, Consumer<Message> receiver) {
    String branch = branchIn(via);
    byBranch.put(branch, receiver);
    sockets.schedule(() -> byBranch.remove(branch), SECONDS.toNanos(90));
  }

  private static String branchIn(String via) {
    return via.substring(via.indexOf("branch=")).split(";", 2)[0];
  }

  boolean isRegistered() {
    return registered;
  }

  void register() {
    if (registering) {
      return;
    }
    registering = true;
    // Each challenge and each proxy that is passed over takes a number.
    registerSequence += 100;
    var request =
        new Request(
            "REGISTER",
            "sip:" + user.realm(),
            "",
            address() + ";tag=r",
            address(),
            "register" + user.name().substring(1),
            registerSequence,
            contact());
    new Attempt(
            this,
            request,
            proxies,
            (sent, response) -> {
              registering = false;
              registered = true;
            },
            reason -> {
              registering = false;
              sockets.tally().fail(reason);
            })
        .start();
  }

  private void onMessage(Peer from, Message message) {
    if (message.status() != 0) {
      Consumer<Message> receiver = byBranch.get(branchIn(message.value("Via")));
      if (receiver != null) {
        receiver.accept(message);
      }
      return;
    }
    Long sent = lastSent.get(from.address());
    if (behindNat && (sent == null || System.nanoTime() - sent > NAT_NANOS)) {
      return;
    }
    HeldCall call = all.calls.get(message.value("Call-ID"));
    if (call != null) {
      call.onRequest(this, from, message);
    } else if (!message.isRequest("ACK")) {
      HeldCall.respond(from, message, "481 Call/Transaction Does Not Exist");
    }
  }
}
