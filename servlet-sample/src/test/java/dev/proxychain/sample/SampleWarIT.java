package dev.proxychain.sample;

import static dev.proxychain.sample.ContainerCase.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.Scheme;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.Caller;
import dev.proxychain.testing.conformance.WireMessage;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** One life of the packaged sample, from deployment through an outage to its removal. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SampleWarIT {
  private static SampleDeployment sample;

  @BeforeAll
  static void deploy() throws Exception {
    sample = new SampleDeployment();
    sample.deployWar();
    sample.awaitConnected();
  }

  @AfterAll
  static void stop() throws Exception {
    sample.close();
  }

  @Test
  @Order(1)
  void theWarHoldsNothingOfTheContainerOrTheServer() {
    assertThat(sample.application.resolve("WEB-INF/lib").toFile().list())
        .isNotEmpty()
        .allMatch(
            jar ->
                jar.matches(
                    "(proxychain-(core|servlet)|credential-client|netty|bcprov|caffeine|slf4j"
                        + "|jspecify|error_prone_annotations)-.*"));
  }

  @Test
  @Order(2)
  void aJainSipPhonesLaterCallsNeedNoQuery() throws Exception {
    try (var phone =
        new JainSipPhone("alice", SampleDeployment.PASSWORD, sample.container.address())) {
      phone.call();
      long queries = sample.server.queries();
      phone.call();
      phone.call();
      assertThat(sample.server.queries()).isEqualTo(queries);
    }

    List<WireMessage> invites = sample.pbx.received(message -> message.isRequest("INVITE"));
    assertThat(invites.stream().map(invite -> invite.header("Call-ID")).distinct()).hasSize(3);
    assertThat(invites)
        .allMatch(invite -> invite.credentials().isEmpty())
        .allMatch(invite -> invite.header("P-Asserted-Identity").equals("<sip:alice@example.com>"));
  }

  @Test
  @Order(3)
  void noUnauthenticatedByeReachesThePbxWhetherTheServerIsUpOrDown() throws Exception {
    Caller carol = sample.caller("carol", Scheme.PROXYCHAIN);
    Caller uncached = sample.caller("dave", Scheme.PROXYCHAIN);
    var stranger =
        new Caller(sample.phone, sample.container.address(), "mallory", "x", Scheme.PROXYCHAIN);
    TextRequest invite = carol.answered(carol.request("INVITE"));
    var call = new Call(sample.phone, sample.container.address(), sample.pbx, invite, 200);

    assertThat(status(call.fromCaller("BYE"))).isEqualTo(407);
    assertThat(status(stranger.opening(call.fromCaller("BYE")))).isIn(403, 503);
    assertThat(status(call.byeWithoutRoute())).isEqualTo(500);
    sample.server.stop();
    assertThat(status(call.fromCaller("BYE"))).isEqualTo(407);
    assertThat(status(uncached.opening(call.fromCaller("BYE")))).isEqualTo(503);

    assertThat(carol.complete(call.fromCaller("BYE")).status()).isEqualTo(200);
    call.assertCalleeGot(1, "BYE");

    sample.server.start();
    eventually(() -> uncached.complete(uncached.request("MESSAGE")).status() == 200);
  }

  @Test
  @Order(4)
  void undeployingEndsTheConnectionAndEveryThread() {
    assertThat(threadsOfTheApplication()).isNotEmpty();

    sample.container.undeploy();

    eventually(() -> threadsOfTheApplication().isEmpty());
  }

  private static int status(TextRequest request) {
    return sample.phone.exchange(request, sample.container.address()).status();
  }

  // The container's pooled threads may have inherited the loader, and are not ours to stop.
  private static List<String> threadsOfTheApplication() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getContextClassLoader() instanceof Container.Loader)
        .map(Thread::getName)
        .filter(name -> name.contains("proxychain") || name.contains("credential"))
        .toList();
  }
}
