package dev.proxychain.server.testing;

import dev.proxychain.client.CredentialClient;
import dev.proxychain.internal.credential.CredentialSupply;
import dev.proxychain.internal.support.CallReport;
import dev.proxychain.internal.support.ProxyStatus;
import dev.proxychain.internal.support.RefusalReport;
import dev.proxychain.internal.support.SupportDesk;
import dev.proxychain.internal.support.TraceReport;
import dev.proxychain.server.internal.serve.CredentialServer;
import dev.proxychain.testing.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A real credential client, whose proxy is a test's lists. It has them for one account. */
public final class ScriptedSupportDesk implements SupportDesk, AutoCloseable {
  public final List<CallReport> calls = new CopyOnWriteArrayList<>();
  public final List<RefusalReport> refusals = new CopyOnWriteArrayList<>();
  public final List<String> contacts = new CopyOnWriteArrayList<>();
  public volatile List<TraceReport.Message> messages = List.of();
  public volatile boolean full;
  public final CredentialClient client;

  private final String account;
  private volatile long tracedUntil;

  public ScriptedSupportDesk(Path bundle, CredentialServer server, String account)
      throws IOException, InterruptedException {
    this.account = account;
    client =
        CredentialClient.builder()
            .bundle(bundle)
            .server("127.0.0.1", server.address().getPort())
            .timeout(Program.PATIENCE)
            .start();
    ((CredentialSupply) client).answerWith(this);
    client.awaitReady(Program.PATIENCE);
  }

  /** Returns an answered call from 192.0.2.7 to 198.51.100.1. */
  public static CallReport call(String callId, boolean outgoing, long startedMillis) {
    return new CallReport(
        callId,
        outgoing,
        "sip:100@x",
        "tel:+15550100",
        "udp://192.0.2.7:5060",
        "udp://198.51.100.1:5060",
        startedMillis,
        startedMillis + 1000);
  }

  @Override
  public ProxyStatus status() {
    return new ProxyStatus(
        ProxyStatus.State.READY,
        1000,
        List.of("udp://192.0.2.10:5060"),
        contacts.size(),
        calls.size(),
        List.of(),
        List.of(new ProxyStatus.Certificate("TLS", 2000)),
        List.of(new ProxyStatus.Minute(1, 4, 2)));
  }

  @Override
  public List<CallReport> calls(String accountId) {
    return accountId.equals(account) ? List.copyOf(calls) : List.of();
  }

  @Override
  public List<CallReport> endCalls(String accountId, String callId) {
    List<CallReport> ended =
        calls(accountId).stream()
            .filter(call -> callId == null || call.callId().equals(callId))
            .toList();
    calls.removeAll(ended);
    return ended;
  }

  @Override
  public int dropDevice(String accountId, String contact) {
    return accountId.equals(account) && contacts.remove(contact) ? 1 : 0;
  }

  @Override
  public List<RefusalReport> refusals(String accountId) {
    return accountId.equals(account) ? List.copyOf(refusals) : List.of();
  }

  @Override
  public boolean trace(String accountId, int seconds) {
    if (!full) {
      tracedUntil = System.currentTimeMillis() + seconds * 1000L;
    }
    return !full;
  }

  @Override
  public TraceReport traced(String accountId) {
    return accountId.equals(account) ? new TraceReport(tracedUntil, messages, 0) : TraceReport.NONE;
  }

  @Override
  public void close() {
    client.close();
  }
}
