package dev.proxychain.benchmarks.testbed.load;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.proxychain.ChallengeOutcome;
import dev.proxychain.ClientExchange;
import dev.proxychain.Header;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One request of an {@link SrvPhone}, through its challenges and from one proxy to the next. */
final class Attempt {
  // As phones have it. The last proxy gets the whole 32 s of RFC 3261.
  private static final long SILENCE_NANOS = SECONDS.toNanos(4);

  private final SrvPhone phone;
  private final List<InetSocketAddress> proxies;
  private final BiConsumer<Request, Message> onSuccess;
  private final Consumer<String> onFailure;
  private Request request;
  private int proxy;
  private @Nullable ClientExchange exchange;
  private @Nullable Resender resender;
  private boolean heard;
  private boolean ended;

  /** Tells {@code onSuccess} of every 2xx to an INVITE, since each needs an ACK. */
  Attempt(
      SrvPhone phone,
      Request request,
      List<InetSocketAddress> proxies,
      BiConsumer<Request, Message> onSuccess,
      Consumer<String> onFailure) {
    this.phone = phone;
    this.request = request;
    this.proxies = proxies;
    this.onSuccess = onSuccess;
    this.onFailure = onFailure;
  }

  void start() {
    exchange = phone.user.begin(proxies.get(proxy).toString());
    send();
  }

  private void send() {
    Request sent = request;
    String via = phone.newVia();
    Peer peer = phone.open(proxies.get(proxy));
    phone.expect(via, response -> onResponse(sent, via, peer, response));
    var kind = isInvite() ? Resender.Kind.INVITE : Resender.Kind.OTHER_REQUEST;
    String text = sent.encode(via, requireNonNull(exchange).credentials(sent));
    heard = false;
    resender = new Resender(phone.sockets, peer, text, kind, () -> fail("no answer")).start();
    phone.sockets.schedule(
        () -> {
          if (isCurrent(sent) && !heard) {
            tryNextProxy();
          }
        },
        SILENCE_NANOS);
  }

  private boolean isInvite() {
    return request.method().equals("INVITE");
  }

  private boolean isCurrent(Request sent) {
    return !ended && sent.sequence() == request.sequence();
  }

  private void onResponse(Request sent, String via, Peer peer, Message response) {
    int status = response.status();
    if (isInvite() && status >= 300) {
      var ack =
          new Request(
              "ACK",
              sent.requestUri(),
              "",
              sent.from(),
              response.value("To"),
              sent.callId(),
              sent.sequence(),
              "");
      peer.send(ack.encode(via, List.of()));
    }
    if (status / 100 == 2 && (isInvite() || !ended)) {
      end();
      onSuccess.accept(sent, response);
    } else if (isCurrent(sent) && status < 200) {
      heard = true;
      requireNonNull(resender).proceeding();
    } else if (isCurrent(sent)
        && !answerChallenge(response)
        && !(status == 503 && tryNextProxy())) {
      fail("" + status);
    }
  }

  private boolean answerChallenge(Message response) {
    String name = response.status() == 407 ? "Proxy-Authenticate" : "WWW-Authenticate";
    List<Header> challenges =
        response.values(name).stream().map(value -> new Header(name, value)).toList();
    if (challenges.isEmpty()
        || requireNonNull(exchange).onChallenge(challenges) != ChallengeOutcome.RETRY) {
      return false;
    }
    requireNonNull(resender).stop();
    request = request.again();
    send();
    return true;
  }

  private boolean tryNextProxy() {
    if (proxy + 1 == proxies.size()) {
      return false;
    }
    requireNonNull(resender).stop();
    phone.sockets.tally().failovers++;
    proxy++;
    request = request.again();
    start();
    return true;
  }

  private void fail(String outcome) {
    end();
    onFailure.accept(request.method() + " got " + outcome);
  }

  private void end() {
    ended = true;
    requireNonNull(resender).stop();
  }
}
