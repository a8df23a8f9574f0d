package dev.proxychain.proxy;

import dev.proxychain.internal.sip.ResponseTags;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.message.SipResponse;
import dev.proxychain.proxy.transaction.ClientTransaction;
import dev.proxychain.proxy.transaction.ServerTransaction;
import dev.proxychain.proxy.transaction.Timers;
import dev.proxychain.proxy.transaction.TransactionBudget;
import dev.proxychain.proxy.transaction.TransactionIds;
import dev.proxychain.proxy.transaction.TransactionLayer;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Limits;
import dev.proxychain.testing.TextRequest;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntSupplier;

/**
 * A user agent on a {@link SimulatedNetwork}. It notes, by Call-ID, what its transactions pass up.
 */
final class SimulatedPhone {
  final Map<String, List<String>> requests = new HashMap<>();
  final Map<String, List<Integer>> finalResponses = new HashMap<>();
  final Set<String> ringing = new HashSet<>();
  final Set<String> accepted = new HashSet<>();

  private final ResponseTags tags = new ResponseTags(new SecureRandom());
  private final TransactionIds ids = new TransactionIds();
  private final SimulatedNetwork network;
  private final Flow flow;
  private final TransactionLayer layer;
  private final IntSupplier answer;

  /** Creates a phone that gives each request the next answer within 2 s; for 0, it never does. */
  SimulatedPhone(SimulatedNetwork network, Flow flow, IntSupplier answer) {
    this.network = network;
    this.flow = flow;
    this.answer = answer;
    this.layer =
        new TransactionLayer(
            (to, message, failed) -> network.sendToProxy(flow, message),
            Runnable::run,
            network.wheel,
            Timers.DEFAULT,
            new TransactionBudget(Limits.DEFAULT));
    network.attach(
        flow,
        message -> {
          if (message instanceof SipRequest request) {
            onRequest(request);
          } else {
            onResponse((SipResponse) message);
          }
        });
  }

  ClientTransaction send(String method, String user, String callId) {
    TextRequest text =
        TextRequest.of(method, user, callId)
            .replace("127.0.0.1:5070", flow.remote().getHostString());
    finalResponses.put(callId, new ArrayList<>());
    return layer.startClient(
        (SipRequest) SimulatedNetwork.parse(text.bytes()),
        "z9hG4bK" + callId,
        flow,
        layer.budget().shareOf(0, false),
        new ClientTransaction.User() {
          @Override
          public void onResponse(SipResponse response) {
            note(response);
          }

          @Override
          public void onTimeout() {}

          @Override
          public void onTransportError() {
            throw new AssertionError("The network reports no errors");
          }
        });
  }

  private void onResponse(SipResponse response) {
    ClientTransaction transaction = layer.client(response);
    if (transaction != null && !transaction.receive(response)) {
      note(response);
    }
  }

  private void note(SipResponse response) {
    if (response.status() >= 200) {
      finalResponses.get(response.callId()).add(response.status());
    }
  }

  private void onRequest(SipRequest request) {
    long id = ids.server(request, flow);
    ServerTransaction known = layer.server(id);
    if (request.is("CANCEL")) {
      network.sendToProxy(flow, response(request, known == null ? 481 : 200));
    }
    if (known == null && !request.followsInvite()) {
      take(request, layer.startServer(id, request, flow, layer.budget().shareOf(0, false)));
    } else if (known != null) {
      switch (request.method()) {
        case "CANCEL" -> known.cancel(List.of());
        case "ACK" -> known.absorbsAck();
        default -> known.onRetransmission();
      }
    }
  }

  private void take(SipRequest request, ServerTransaction transaction) {
    requests.computeIfAbsent(request.callId(), first -> new ArrayList<>()).add(request.method());
    ringing.add(request.callId());
    transaction.respond(180, response(request, 180));
    transaction.onCancel(reasons -> finish(request, transaction, 487));
    int status = answer.getAsInt();
    if (status != 0) {
      network.after(network.random.nextInt(2000), () -> finish(request, transaction, status));
    }
  }

  private void finish(SipRequest request, ServerTransaction transaction, int status) {
    if (ringing.remove(request.callId())) {
      transaction.respond(status, response(request, status));
      if (status == 200 && request.is("INVITE")) {
        accepted.add(request.callId());
        // No ACK stops it here, so it repeats its 2xx for as long as a phone would.
        for (int delay = 500; delay < 32_000; delay += Math.min(delay + 500, 4000)) {
          network.after(delay, () -> transaction.respond(200, response(request, 200)));
        }
      }
    }
  }

  private byte[] response(SipRequest request, int status) {
    return request.response(status, "Reason", List.of(), tags);
  }
}
