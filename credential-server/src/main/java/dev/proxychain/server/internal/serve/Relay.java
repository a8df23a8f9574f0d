package dev.proxychain.server.internal.serve;

import dev.proxychain.client.internal.binary.Input;
import dev.proxychain.client.internal.binary.Output;
import dev.proxychain.client.internal.wire.AnswerFormat;
import dev.proxychain.client.internal.wire.Question;
import dev.proxychain.client.internal.wire.QuestionFormat;
import dev.proxychain.client.internal.wire.ToProxy;
import dev.proxychain.client.internal.wire.ToServer;
import dev.proxychain.internal.table.RateLimit;
import dev.proxychain.server.internal.cluster.Mailbox;
import dev.proxychain.server.internal.cluster.ServerRecord;
import dev.proxychain.server.internal.cluster.Servers;
import dev.proxychain.server.internal.database.DatabaseFailure;
import dev.proxychain.server.internal.home.Home;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reaches the proxies of the other servers on a shared database, and answers for this server's.
 * Thread-safe.
 */
final class Relay implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Relay.class);
  private static final Duration INTERVAL = Duration.ofMillis(100);
  // It outlasts the other server's wait for a silent proxy.
  private static final Duration TIMEOUT = Duration.ofSeconds(4);
  private static final int QUESTION = 1;
  private static final int ANSWERS = 2;

  private final Home home;
  private final Servers servers;
  private final Mailbox mailbox;
  private final Connections connections;
  private final Supplier<ServerRecord> self;
  private final long id;
  private final String name;
  private final PendingReplies<Survey> surveys = new PendingReplies<>(TIMEOUT, Survey.MISSING);
  private final Pool threads = new Pool("relay", 2);
  private final RateLimit<Relay> warned = new RateLimit<>(1, Duration.ofMinutes(1), 1);

  /** Makes this server known to the others. On H2 there are none, and it does nothing. */
  Relay(Home home, Connections connections, Supplier<ServerRecord> self) {
    this.home = home;
    this.servers = new Servers(home.database());
    this.mailbox = home.mailbox();
    this.connections = connections;
    this.self = self;
    this.id = self.get().id();
    this.name = self.get().name();
    if (home.database().isShared()) {
      report();
      threads.repeat("Reporting to other servers", ServerRecord.INTERVAL, this::report);
      threads.repeat(
          "Hearing other servers", INTERVAL, () -> attempt(() -> mailbox.receive(id, this::read)));
      threads.repeat("Pruning messages", Duration.ofMinutes(1), () -> attempt(mailbox::prune));
    }
  }

  private void report() {
    attempt(() -> servers.report(self.get()));
  }

  private void attempt(Runnable work) {
    try {
      work.run();
    } catch (DatabaseFailure e) {
      if (warned.tryCount(this, System.currentTimeMillis())) {
        log.warn("Other servers cannot reach this one's proxies. {}", e.getMessage());
      }
    }
  }

  /** Returns the other servers, running or not. It blocks. */
  List<ServerRecord> others() {
    return servers.others(id);
  }

  /** Puts a question to the proxies of every other running server. It blocks to send it. */
  CompletableFuture<Survey> ask(Question question) {
    return Survey.gather(
        others().stream()
            .filter(server -> server.isRunning(home.clock().instant()))
            .map(
                server ->
                    surveys.ask(number -> send(server, new ToProxy.Inquiry(number, question))))
            .toList());
  }

  private void send(ServerRecord server, ToProxy.Inquiry inquiry) {
    Output out = new Output().u8(QUESTION).i64(id);
    QuestionFormat.write(out, inquiry);
    mailbox.send(server.id(), out.toByteArray());
  }

  private void read(byte[] message) {
    var in = new Input(message);
    int type = in.u8();
    if (type == QUESTION) {
      long asker = in.i64();
      ToProxy.Inquiry inquiry = QuestionFormat.read(in.u8(), in);
      var unused =
          connections
              .ask(name, inquiry.question())
              .thenAcceptAsync(
                  survey -> attempt(() -> reply(asker, inquiry.id(), survey)), threads);
    } else if (type == ANSWERS) {
      int number = in.i32();
      String server = in.text();
      List<Survey.Response> responses =
          in.list(
              Connections.MAX_PROXIES,
              from ->
                  new Survey.Response(
                      server, from.name(), AnswerFormat.read(from.u8(), from).answer()));
      surveys.complete(number, new Survey(responses, true));
    }
  }

  private void reply(long asker, int number, Survey survey) {
    Output out = new Output().u8(ANSWERS).i32(number).text(name);
    out.list(
        survey.responses(),
        (to, response) ->
            AnswerFormat.write(
                to.text(response.proxy()), new ToServer.Report(0, response.answer())));
    mailbox.send(asker, out.toByteArray());
  }

  /** Reports a last time, so that the others need not wait for this server. */
  @Override
  public void close() {
    threads.close();
    if (home.database().isShared()) {
      report();
    }
  }
}
