package dev.proxychain.benchmarks.testbed.load;

import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Both ends of a call between two {@link SrvPhones}. It is complete once the callee has had its
 * ACK, and the BYE of one end has reached the other and got its 200.
 */
final class HeldCall {
  /** One end's view of the dialog. */
  private record Dialog(
      SrvPhone phone, String target, List<String> routes, String from, String to, int sequence) {
    Request request(String method, String callId, int number) {
      String lines =
          routes.stream().map(hop -> "Route: <" + hop + ">\r\n").collect(Collectors.joining());
      return new Request(method, target, lines, from, to, callId, number, "");
    }

    InetSocketAddress firstHop() {
      String port = routes.get(0).replaceFirst(".*:(\\d+).*", "$1");
      return new InetSocketAddress(phone.proxies.get(0).getAddress(), Integer.parseInt(port));
    }
  }

  private final SrvPhones all;
  private final String id;
  private final SrvPhone caller;
  private final SrvPhone callee;
  private final long holdNanos;
  private final boolean callerHangsUp;
  private final long startNanos = System.nanoTime();
  // By CSeq: a caller who has given up on a proxy may get through both there and at the next.
  private final Map<String, Resender> answers = new HashMap<>();
  private @Nullable Dialog atCaller;
  private @Nullable Dialog atCallee;
  private boolean established;
  private boolean byeArrived;

  HeldCall(
      SrvPhones all,
      String id,
      SrvPhone caller,
      SrvPhone callee,
      long holdNanos,
      boolean callerHangsUp) {
    this.all = all;
    this.id = id;
    this.caller = caller;
    this.callee = callee;
    this.holdNanos = holdNanos;
    this.callerHangsUp = callerHangsUp;
  }

  boolean isEstablished() {
    return established;
  }

  void start() {
    all.sockets.tally().started++;
    String to = callee.address();
    var invite =
        new Request(
            "INVITE",
            to.substring(1, to.length() - 1),
            "",
            caller.address() + ";tag=" + id,
            to,
            id,
            1,
            caller.contact());
    new Attempt(caller, invite, caller.proxies, this::onAnswer, this::fail).start();
  }

  private void onAnswer(Request invite, Message ok) {
    List<String> routes = new ArrayList<>(ok.uris("Record-Route"));
    Collections.reverse(routes);
    var dialog =
        new Dialog(
            caller,
            ok.uris("Contact").get(0),
            routes,
            invite.from(),
            ok.value("To"),
            invite.sequence() + 10);
    caller
        .open(dialog.firstHop())
        .send(dialog.request("ACK", id, invite.sequence()).encode(caller.newVia(), List.of()));
    if (atCaller == null) {
      atCaller = dialog;
      all.sockets.tally().setUp(System.nanoTime() - startNanos);
    }
  }

  void onRequest(SrvPhone at, Peer from, Message request) {
    String sequence = request.value("CSeq").split(" ", 2)[0];
    if (request.isRequest("BYE") && at.equals(callerHangsUp ? callee : caller)) {
      byeArrived = true;
      respond(from, request, "200 OK");
    } else if (!at.equals(callee) || request.isRequest("BYE")) {
      fail("a request reached the wrong phone");
    } else if (request.isRequest("INVITE")) {
      answer(from, request, sequence);
    } else if (request.isRequest("ACK")) {
      onAck(sequence);
    } else {
      respond(from, request, "200 OK");
    }
  }

  private void answer(Peer from, Message invite, String sequence) {
    if (answers.containsKey(sequence)) {
      return;
    }
    String to = invite.value("To") + ";tag=callee" + sequence;
    if (atCallee == null) {
      List<String> routes = invite.uris("Record-Route");
      atCallee =
          new Dialog(callee, invite.uris("Contact").get(0), routes, to, invite.value("From"), 1);
      all.sockets.tally().acrossProxies += routes.size() > 1 ? 1 : 0;
    }
    String dialog =
        invite.lines("Via", "Record-Route", "From", "Call-ID", "CSeq")
            + ("To: " + to + "\r\n")
            + ("Contact: " + callee.contact() + "\r\n");
    from.send("SIP/2.0 180 Ringing\r\n" + dialog + Sdp.NO_BODY);
    String ok = "SIP/2.0 200 OK\r\n" + dialog + Sdp.BODY;
    Runnable giveUp = () -> fail("the answer got no ACK");
    answers.put(
        sequence, new Resender(all.sockets, from, ok, Resender.Kind.ANSWER, giveUp).start());
  }

  private void onAck(String sequence) {
    Resender answer = answers.get(sequence);
    Dialog hangsUp = callerHangsUp ? atCaller : atCallee;
    if (answer == null || hangsUp == null) {
      return;
    }
    answer.stop();
    if (!established) {
      established = true;
      all.sockets.schedule(() -> hangUp(hangsUp), holdNanos);
    }
  }

  private void hangUp(Dialog dialog) {
    Request bye = dialog.request("BYE", id, dialog.sequence);
    new Attempt(dialog.phone, bye, List.of(dialog.firstHop()), (sent, ok) -> complete(), this::fail)
        .start();
  }

  static void respond(Peer to, Message request, String status) {
    String echo = request.lines("Via", "From", "To", "Call-ID", "CSeq");
    to.send("SIP/2.0 " + status + "\r\n" + echo + Sdp.NO_BODY);
  }

  private void complete() {
    if (!byeArrived) {
      fail("the BYE was answered by somebody else");
    } else if (end()) {
      all.sockets.tally().complete();
    }
  }

  private void fail(String reason) {
    if (end()) {
      all.sockets.tally().fail(reason);
    }
  }

  private boolean end() {
    answers.values().forEach(Resender::stop);
    return all.calls.remove(id) != null;
  }
}
