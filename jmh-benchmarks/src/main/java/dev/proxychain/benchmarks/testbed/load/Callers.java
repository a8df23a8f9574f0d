package dev.proxychain.benchmarks.testbed.load;

import io.netty.channel.ChannelFuture;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Phones that call in turn through one proxy, at a fixed rate whatever the replies. */
public final class Callers {
  public static final int MAX_RATE = 200_000;

  private static final int MAX_UNDER_WAY = 200_000;
  // A generator that has fallen behind must still read its sockets.
  private static final int MAX_BURST = 100;
  private static final long NANOS_PER_SECOND = 1_000_000_000;

  private final Sockets sockets;
  private final Load load;
  private final List<Subscriber> users;
  private final int proxyPort;
  private final List<String> callees;
  private final String idPrefix = Long.toHexString(ThreadLocalRandom.current().nextLong());
  private final Map<String, Call> underWay = new HashMap<>();
  private final Set<Subscriber> busy = new HashSet<>();

  private @Nullable ChannelFuture keptConnection;
  private @Nullable Pace pace;
  private boolean skipsBusyPhones;
  private long serial;

  Callers(Sockets sockets, Load load, List<Subscriber> users, int proxyPort, List<String> callees) {
    this.sockets = sockets;
    this.load = load;
    this.users = users;
    this.proxyPort = proxyPort;
    this.callees = callees;
  }

  /** Makes a phone that is still on a call miss its turn, so the rate is only an upper limit. */
  public Callers skippingBusyPhones() {
    sockets.run(() -> skipsBusyPhones = true);
    return this;
  }

  /** Starts this many calls at an even pace, in place of any that are still to start. */
  public void offer(int perSecond, long calls) {
    if (perSecond < 1 || perSecond > MAX_RATE) {
      throw new IllegalArgumentException("The rate must be from 1 to " + MAX_RATE);
    }
    sockets.run(
        () -> {
          pace = new Pace(perSecond, calls);
          pace.run();
        });
  }

  /** Starts no more calls. */
  public void pause() {
    sockets.run(() -> pace = null);
  }

  /** Starts no more calls, and counts those under way as failed. */
  public void abandon() {
    pause();
    sockets.run(() -> failAll("abandoned"));
  }

  /** Returns whether no call is under way or still to start. */
  public boolean isIdle() {
    return sockets.get(() -> pace == null && underWay.isEmpty());
  }

  private void failAll(String reason) {
    List.copyOf(underWay.values()).forEach(call -> call.fail(reason));
  }

  void ended(Call call) {
    underWay.remove(call.id());
    busy.remove(call.user());
  }

  private void startCall() {
    long turn = serial++;
    Subscriber user = users.get((int) (turn % users.size()));
    if (skipsBusyPhones && !busy.add(user)) {
      return;
    }
    sockets.tally().started++;
    if (underWay.size() >= MAX_UNDER_WAY) {
      sockets.tally().fail("too many calls under way");
      return;
    }
    String callee = callees.get((int) (turn % callees.size()));
    var call = new Call(this, sockets, load, user, idPrefix + "-" + turn);
    underWay.put(call.id(), call);
    ChannelFuture connection =
        load.callerSide().isPerCall() ? connect(call::fail) : keptConnection();
    connection.addListener(
        done -> {
          if (done.isSuccess()) {
            call.invite(new Peer(connection.channel(), null), callee);
          } else {
            call.fail("could not connect");
          }
        });
  }

  private ChannelFuture keptConnection() {
    if (keptConnection == null || !keptConnection.channel().isOpen()) {
      keptConnection = connect(this::failAll);
    }
    return keptConnection;
  }

  private ChannelFuture connect(Consumer<String> onClose) {
    ChannelFuture connection = sockets.connect(load.callerSide(), proxyPort, this::onMessage);
    connection.channel().closeFuture().addListener(closed -> onClose.accept("connection closed"));
    return connection;
  }

  private void onMessage(Peer proxy, Message message) {
    int status = message.status();
    if (status >= 300 && message.value("CSeq").endsWith("INVITE")) {
      proxy.send(ackOfFailure(message));
    }
    Call call = underWay.get(message.value("Call-ID"));
    if (call != null && status > 0) {
      call.onResponse(message);
    }
  }

  // Made from the response alone, so that a repeated one is acknowledged after its call has ended.
  private static String ackOfFailure(Message response) {
    return ("ACK " + response.uris("To").get(0) + " SIP/2.0\r\n")
        + response.lines("Via", "From", "To", "Call-ID")
        + ("CSeq: " + response.value("CSeq").replace("INVITE", "ACK") + "\r\n")
        + "Max-Forwards: 70\r\n"
        + Sdp.NO_BODY;
  }

  /** Starts the calls that are due. Timers are good to a millisecond, so a few go out together. */
  private final class Pace implements Runnable {
    private final long startNanos = System.nanoTime();
    private final int perSecond;
    private final long calls;
    private long started;

    Pace(int perSecond, long calls) {
      this.perSecond = perSecond;
      this.calls = calls;
    }

    @Override
    public void run() {
      if (pace != this) {
        return;
      }
      long now = System.nanoTime();
      for (int burst = 0; burst < MAX_BURST && started < calls && due() - now <= 0; burst++) {
        sockets.tally().late(now - due());
        started++;
        startCall();
      }
      if (started == calls) {
        pace = null;
      } else {
        sockets.schedule(this, due() - System.nanoTime());
      }
    }

    private long due() {
      return startNanos + (long) ((double) started * NANOS_PER_SECOND / perSecond);
    }
  }
}
