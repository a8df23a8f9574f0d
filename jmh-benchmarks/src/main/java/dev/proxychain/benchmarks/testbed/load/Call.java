package dev.proxychain.benchmarks.testbed.load;

import static java.util.Objects.requireNonNull;

import dev.proxychain.ChallengeOutcome;
import dev.proxychain.ClientExchange;
import dev.proxychain.Header;
import dev.proxychain.proxy.transport.Transport;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One call, from the caller's side. */
final class Call {
  private final Callers callers;
  private final Sockets sockets;
  private final Load load;
  private final Subscriber user;
  private final String id;
  private final long startNanos = System.nanoTime();

  private @Nullable Peer proxy;
  private String viaStart = "";
  private @Nullable Request request;
  private @Nullable ClientExchange exchange;
  private @Nullable Resender resender;
  private @Nullable String ack;
  private boolean ended;

  /** Takes a token that is unique to this call, for its Call-ID, tag and branches. */
  Call(Callers callers, Sockets sockets, Load load, Subscriber user, String id) {
    this.callers = callers;
    this.sockets = sockets;
    this.load = load;
    this.user = user;
    this.id = id;
  }

  String id() {
    return id;
  }

  Subscriber user() {
    return user;
  }

  void invite(Peer proxy, String callee) {
    this.proxy = proxy;
    if (ended) {
      hangUp();
      return;
    }
    Transport transport = load.callerSide().transport();
    String address = Sockets.localAddress(proxy.channel());
    viaStart = "SIP/2.0/" + transport + " " + address + ";rport;branch=z9hG4bK" + id + "-";
    String from = "<sip:" + user.name() + "@" + user.realm() + ">;tag=" + id;
    String contact = "<sip:" + user.name() + "@" + address + Sockets.uriParameter(transport) + ">";
    exchange = user.begin();
    send(new Request("INVITE", callee, "", from, "<" + callee + ">", id, 1, contact));
  }

  private void send(Request next) {
    request = next;
    List<Header> credentials = exchange == null ? List.of() : exchange.credentials(next);
    String text = next.encode(viaStart + next.sequence(), credentials);
    var kind = next.method().equals("INVITE") ? Resender.Kind.INVITE : Resender.Kind.OTHER_REQUEST;
    Runnable giveUp = () -> fail(next.method() + " got no answer");
    resender = new Resender(sockets, requireNonNull(proxy), text, kind, giveUp).start();
  }

  void onResponse(Message response) {
    Request sent = requireNonNull(request);
    int status = response.status();
    String cseq = response.value("CSeq");
    if (!cseq.equals(sent.cseq())) {
      if (status == 200 && ack != null && cseq.endsWith("INVITE")) {
        requireNonNull(proxy).send(ack);
      }
      return;
    }
    if (status < 200) {
      requireNonNull(resender).proceeding();
      return;
    }
    requireNonNull(resender).stop();
    if (status == 401 || status == 407) {
      onChallenge(sent, response);
    } else if (status != 200) {
      fail(sent.method() + " got " + status);
    } else if (sent.method().equals("INVITE")) {
      onAnswer(sent, response);
    } else {
      complete();
    }
  }

  private void onChallenge(Request sent, Message response) {
    String name = response.status() == 407 ? "Proxy-Authenticate" : "WWW-Authenticate";
    List<Header> challenges = new ArrayList<>(1);
    response.values(name).forEach(value -> challenges.add(new Header(name, value)));
    if (exchange == null || exchange.onChallenge(challenges) != ChallengeOutcome.RETRY) {
      fail(sent.method() + " got " + response.status());
      return;
    }
    sockets.tally().challenges++;
    user.challenged();
    send(sent.again());
  }

  private void onAnswer(Request invite, Message answer) {
    sockets.tally().setUp(System.nanoTime() - startNanos);
    String target = answer.uris("Contact").get(0);
    String to = answer.value("To");
    String route = "";
    for (String hop : answer.uris("Record-Route")) {
      route = "Route: <" + hop + ">\r\n" + route;
    }
    int sequence = invite.sequence();
    ack =
        new Request("ACK", target, route, invite.from(), to, id, sequence, "")
            .encode(viaStart + "ack", List.of());
    requireNonNull(proxy).send(ack);
    if (load.bye() == Load.Bye.OMITTED) {
      complete();
    } else {
      exchange = load.bye() == Load.Bye.AUTHENTICATED ? user.begin() : null;
      send(new Request("BYE", target, route, invite.from(), to, id, sequence + 1, ""));
    }
  }

  private void complete() {
    sockets.tally().complete();
    end();
  }

  void fail(String reason) {
    if (!ended) {
      sockets.tally().fail(reason);
      end();
    }
  }

  private void end() {
    ended = true;
    if (resender != null) {
      resender.stop();
    }
    hangUp();
    callers.ended(this);
  }

  private void hangUp() {
    if (proxy != null && load.callerSide().isPerCall()) {
      proxy.close();
    }
  }
}
