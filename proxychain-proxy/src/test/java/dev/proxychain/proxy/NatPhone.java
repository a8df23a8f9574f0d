package dev.proxychain.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.Scheme;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.Caller;
import dev.proxychain.testing.conformance.Dialogs;
import dev.proxychain.testing.conformance.UdpPeer;
import dev.proxychain.testing.conformance.WireMessage;
import java.net.InetSocketAddress;
import java.util.List;

/** A Digest phone whose Via and Contact name a port at which nothing listens. */
public final class NatPhone {
  static final String UNREACHABLE = "127.0.0.1:9";

  /** An answered call, as each side saw it. */
  public record Call(TextRequest invite, WireMessage delivered, WireMessage ok) {}

  public final UdpPeer peer;
  private final InetSocketAddress proxy;
  private final String user;

  public NatPhone(UdpPeer peer, InetSocketAddress proxy, String user) {
    this.peer = peer;
    this.proxy = proxy;
    this.user = user;
  }

  // A new one has no nonce to reuse, so each request starts with a challenge.
  private Caller caller() {
    return new Caller(peer, proxy, user, Lab.PASSWORD, Scheme.DIGEST);
  }

  TextRequest request(String method) {
    return caller()
        .request(method)
        .replace(peer.hostPort() + ";branch", UNREACHABLE + ";rport;branch")
        .replace(peer.hostPort(), UNREACHABLE);
  }

  public NatPhone registered() {
    assertThat(complete(request("REGISTER")).status()).isEqualTo(200);
    return this;
  }

  /** Registers through an edge, and returns the Path that its upstream gets. */
  String registerAt(UdpPeer upstream) {
    TextRequest register = begin(request("REGISTER"));
    WireMessage delivered = upstream.take(message -> message.isCopyOf(register));
    upstream.respond(
        delivered,
        200,
        "Contact: " + delivered.header("Contact"),
        "Path: " + delivered.header("Path"));
    assertThat(finalResponse(register).status()).isEqualTo(200);
    return delivered.header("Path");
  }

  /** Sends a request, answers its challenge, and returns the final response. */
  WireMessage complete(TextRequest request) {
    return caller().complete(request);
  }

  /** Returns the request with the answer to its challenge, not yet sent. */
  TextRequest answered(TextRequest request) {
    return caller().answered(request);
  }

  /** Sends a request with the answer to its challenge, and returns what it sent. */
  TextRequest begin(TextRequest request) {
    TextRequest answered = answered(request);
    send(answered);
    return answered;
  }

  TextRequest invite() {
    return begin(request("INVITE"));
  }

  void send(TextRequest request) {
    peer.send(request.text(), proxy);
  }

  WireMessage exchange(TextRequest request) {
    return peer.exchange(request, proxy);
  }

  WireMessage finalResponse(TextRequest request) {
    return peer.finalResponse(request, proxy);
  }

  WireMessage response(TextRequest request, int status) {
    return peer.take(message -> message.status() == status && message.answers(request));
  }

  WireMessage take(String method) {
    return peer.take(message -> message.isRequest(method));
  }

  /** Calls Bob, whom {@code callee} stands for, up to the ACK. */
  public Call call(UdpPeer callee) {
    return call(request("INVITE"), callee);
  }

  Call call(TextRequest request, UdpPeer callee) {
    TextRequest invite = begin(request);
    WireMessage delivered = callee.take(message -> message.isCopyOf(invite));
    callee.respond(delivered, 200);
    WireMessage ok = response(invite, 200);
    TextRequest ack = Dialogs.fromCaller("ACK", Dialogs.sequenceOf(invite), invite, ok);
    send(ack);
    callee.take(message -> message.isCopyOf(ack));
    return new Call(invite, delivered, ok);
  }

  /** Ends a call that this phone placed. */
  public void hangUp(Call call, UdpPeer callee) {
    TextRequest bye = begin(Dialogs.fromCaller("BYE", 10, call.invite(), call.ok()));
    callee.respond(callee.take(message -> message.isCopyOf(bye)), 200);
    assertThat(finalResponse(bye).status()).isEqualTo(200);
  }

  /** Has the callee end a call that this phone placed, with no credentials. */
  public void isHungUpOn(Call call, UdpPeer callee) {
    TextRequest bye = Dialogs.fromCallee("BYE", 1, call.delivered(), callee);
    callee.send(bye.text(), call.delivered().source());
    peer.respond(peer.take(message -> message.isCopyOf(bye)), 200);
    assertThat(callee.finalResponse(bye, call.delivered().source()).status()).isEqualTo(200);
  }

  /** Returns the requests that have come, once no more are on their way. */
  List<WireMessage> requestsSoFar() {
    Lab.flush(peer, proxy);
    return peer.received(message -> message.status() == 0);
  }
}
