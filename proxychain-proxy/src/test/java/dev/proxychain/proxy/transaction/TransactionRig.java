package dev.proxychain.proxy.transaction;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.proxy.message.SipMessage;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.message.SipResponse;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Limits;
import dev.proxychain.proxy.transport.Listener;
import dev.proxychain.proxy.transport.Transport;
import dev.proxychain.testing.TextRequest;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/** A transaction layer on a fake clock, which records when it sends what. */
final class TransactionRig implements ClientTransaction.User {
  private static final InetSocketAddress HERE = new InetSocketAddress("192.0.2.1", 5060);
  private static final InetSocketAddress THERE = new InetSocketAddress("192.0.2.2", 5060);
  private static final String BRANCH = "z9hG4bKid";
  static final long ID = 7;

  final TransactionBudget budget = new TransactionBudget(Limits.DEFAULT);
  final TransactionLayer layer;

  /** What the client transaction's user has heard: a status, "timeout" or "error". */
  final List<String> heard = new ArrayList<>();

  final List<TextRequest> messages = new ArrayList<>();
  boolean unreachable;

  private final List<String> sent = new ArrayList<>();
  private final Queue<Runnable> tasks = new ArrayDeque<>();
  private final Flow flow;
  private long now;

  TransactionRig(Transport transport) {
    this.flow = new Flow(Listener.at(transport, HERE), THERE);
    this.layer =
        new TransactionLayer(
            this::send, tasks::add, new TimerWheel(() -> now), Timers.DEFAULT, budget);
  }

  private void send(Flow to, byte[] message, Runnable failed) {
    var text = new TextRequest(new String(message, UTF_8));
    messages.add(text);
    sent.add((text.method().equals("SIP/2.0") ? text.requestUri() : text.method()) + "@" + now);
    if (unreachable) {
      failed.run();
    }
  }

  /** Returns what was sent since the last call, each as its method or status, "@", and the time. */
  List<String> sent() {
    List<String> since = List.copyOf(sent);
    sent.clear();
    return since;
  }

  void runUntil(long millis) {
    while (now < millis) {
      now += 10;
      while (!tasks.isEmpty()) {
        tasks.remove().run();
      }
      layer.wheel().advance();
    }
  }

  private static TextRequest request(String method) {
    return TextRequest.of(method, "alice", "id")
        .with("Via", "SIP/2.0/UDP 192.0.2.9;branch=z9hG4bKearlier")
        .with("Route", "<sip:next;lr>");
  }

  private static SipMessage parse(TextRequest text) {
    try {
      return SipMessage.parse(text.bytes());
    } catch (MalformedException e) {
      throw new AssertionError(e);
    }
  }

  ServerTransaction server(String method) {
    return layer.startServer(
        ID, (SipRequest) parse(request(method)), flow, budget.shareOf(0, false));
  }

  static void respond(ServerTransaction transaction, int status) {
    transaction.respond(status, ("SIP/2.0 " + status + " Reason\r\n\r\n").getBytes(UTF_8));
  }

  ClientTransaction client(String method) {
    return layer.startClient(
        (SipRequest) parse(request(method)), BRANCH, flow, budget.shareOf(0, false), this);
  }

  static SipResponse response(String method, int status) {
    return (SipResponse)
        parse(
            request(method)
                .replace(method + " sip:bob@example.com SIP/2.0", "SIP/2.0 " + status + " Reason")
                .replace("To: <sip:bob@example.com>", "To: <sip:bob@example.com>;tag=b1"));
  }

  /** Hands a response to its transaction, and returns whether that has dealt with it. */
  boolean receive(String method, int status) {
    SipResponse response = response(method, status);
    return layer.client(response).receive(response);
  }

  /** Returns whether no transaction is left, and nothing is still counted. */
  boolean isEmpty() {
    return layer.servers.isEmpty()
        && layer.clients.isEmpty()
        && budget.serverTransactions() == 0
        && budget.pendingClientTransactions() == 0
        && budget.heapBytes() == 0;
  }

  /** Checks that the last transaction ends at this time, and no sooner. */
  void assertEndsAt(long millis) {
    runUntil(millis - 10);
    assertThat(isEmpty()).as("ended before %d ms", millis).isFalse();
    runUntil(millis);
    assertThat(isEmpty()).as("ended at %d ms", millis).isTrue();
  }

  @Override
  public void onResponse(SipResponse response) {
    heard.add(Integer.toString(response.status()));
  }

  @Override
  public void onTimeout() {
    heard.add("timeout");
  }

  @Override
  public void onTransportError() {
    heard.add("error");
  }
}
