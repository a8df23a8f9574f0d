package dev.proxychain.server.internal.serve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.proxychain.client.internal.wire.Answer;
import dev.proxychain.client.internal.wire.Question;
import dev.proxychain.internal.support.CallReport;
import dev.proxychain.internal.support.TraceReport;
import dev.proxychain.server.internal.cluster.Mailbox;
import dev.proxychain.server.internal.cluster.ServerRecord;
import dev.proxychain.server.internal.cluster.Servers;
import dev.proxychain.server.testing.HomeFixture;
import dev.proxychain.server.testing.ScriptedSupportDesk;
import dev.proxychain.testing.Program;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Two servers on one database, each with a proxy. */
public abstract class RelayContract extends HomeFixture {
  private static Map<String, Answer> answers(Survey survey) {
    return survey.responses().stream()
        .collect(Collectors.toMap(Survey.Response::proxy, Survey.Response::answer));
  }

  @Test
  protected void eitherServerReachesTheOthersProxiesUntilThatStops() throws Exception {
    CredentialServer first = serving();
    CredentialServer second = server.start();
    ScriptedSupportDesk near = closeLater(new ScriptedSupportDesk(edge, first, "alice"));
    ScriptedSupportDesk far =
        closeLater(new ScriptedSupportDesk(server.addProxy("far"), second, "alice"));
    CallReport call = ScriptedSupportDesk.call("1", true, 1000);
    near.calls.add(call);
    far.calls.add(call);
    far.messages = List.of(new TraceReport.Message(1000, true, "", "", "x".repeat(512 << 10)));

    var ended = new Answer.Calls(List.of(call));
    assertThat(answers(second.ask(new Question.EndCalls("alice", "1")).join()))
        .isEqualTo(Map.of("edge", ended, "far", ended));
    assertThat(near.calls).isEmpty();
    Survey traces = first.ask(new Question.Trace("alice")).join();
    assertThat(traces.complete()).isTrue();
    assertThat(traces.responses())
        .last()
        .isEqualTo(
            new Survey.Response(
                second.servers().get(0).name(), "far", new Answer.Trace(far.traced("alice"))));
    await().atMost(Program.PATIENCE).until(() -> first.servers().get(1).proxies() == 1);
    assertThat(home.database().<Long>read(sql -> sql.number("SELECT COUNT(*) FROM pc_messages")))
        .isZero();

    int port = second.address().getPort();
    server.stop(second);
    assertThat(first.servers()).map(ServerRecord::stopped).containsExactly(false, true);
    assertThat(first.ask(new Question.Status()).join().complete()).isTrue();
    server.start(port, IssuingPolicy.DEFAULT);
    assertThat(first.servers()).map(ServerRecord::stopped).containsExactly(false, false);
  }

  @Test
  protected void serverThatCrashedIsMissedAndThenGivenUp() throws Exception {
    Instant now = clock.instant();
    new Servers(home.database())
        .report(new ServerRecord(7, "gone:7400", now, now, false, "", 1, now, null));

    assertThat(serving().ask(new Question.Calls("alice")).join().complete()).isFalse();
    assertThat(
            home.database()
                .<List<String>>read(
                    sql ->
                        sql.list(
                            "SELECT sealed FROM pc_messages",
                            row -> new String(row.getBytes(1), UTF_8))))
        .singleElement()
        .asString()
        .doesNotContain("alice");

    clock.advance(Duration.ofSeconds(11));
    assertThat(serving().ask(new Question.Calls("alice")).join().complete()).isTrue();
    clock.advance(Duration.ofDays(1));
    await().atMost(Program.PATIENCE).until(() -> serving().servers().size() == 1);
  }

  @Test
  protected void messageThatIsLateOrReaddressedIsDropped() {
    Mailbox mailbox = home.mailbox();
    mailbox.send(1, new byte[] {1});
    clock.advance(Duration.ofSeconds(11));
    mailbox.send(2, new byte[] {2});
    execute("UPDATE pc_messages SET recipient = 1");
    mailbox.send(1, new byte[] {3});

    List<Byte> received = new ArrayList<>();
    mailbox.receive(1, message -> received.add(message[0]));

    assertThat(received).containsExactly((byte) 3);
    mailbox.send(2, new byte[] {2});
    clock.advance(Duration.ofMinutes(2));
    mailbox.prune();
    assertThat(home.database().<Long>read(sql -> sql.number("SELECT COUNT(*) FROM pc_messages")))
        .isZero();
  }
}
