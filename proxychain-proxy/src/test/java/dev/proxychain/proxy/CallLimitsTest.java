package dev.proxychain.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.proxychain.proxy.forward.RequestFilter;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.routing.Admission;
import dev.proxychain.proxy.routing.RoutingDecision;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.Dialogs;
import dev.proxychain.testing.conformance.UdpPeer;
import dev.proxychain.testing.conformance.WireMessage;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a stolen password can do, and how an operator ends it. */
class CallLimitsTest extends Hosting {
  private static final AtomicInteger NAMES = new AtomicInteger();

  @TempDir Path files;
  private final String name = "thief" + NAMES.incrementAndGet();
  private final UdpPeer carrier = lab.peer();
  private EventLines events;
  private NatPhone thief;

  private void startWith(String limits, UnaryOperator<ProxyBuilder> more) throws Exception {
    addUserWith(Lab.PASSWORD, (name + " " + limits).strip());
    events = new EventLines(files.resolve("events"));
    start(
        settings ->
            more.apply(
                settings
                    .route("prefix:+", Lab.url(carrier))
                    .route("prefix:911", Lab.url(carrier))
                    .events(events.file())));
    thief = lab.phone(name);
  }

  private void startWith(String limits) throws Exception {
    startWith(limits, settings -> settings);
  }

  private TextRequest invite(String number) {
    return thief.request("INVITE").replace("bob@", number + "@");
  }

  private TextRequest abroad() {
    return invite("+5355550100");
  }

  private NatPhone.Call talk() {
    return thief.call(abroad(), carrier);
  }

  private WireMessage ring(TextRequest request) {
    TextRequest invite = thief.begin(request);
    WireMessage delivered = carrier.take(message -> message.isCopyOf(invite));
    carrier.respond(delivered, 180);
    thief.response(invite, 180);
    return delivered;
  }

  private void assertRefused(String reason) {
    assertThat(thief.complete(abroad()).status()).isEqualTo(403);
    assertThat(lab.desk().refusals(name).get(0).reason()).isEqualTo(reason);
  }

  private void awaitCalls(int count) {
    soon().until(() -> lab.desk().calls(name).size() == count);
  }

  @Test
  void ringingAndAnsweredCallsCountUntilTheyEnd() throws Exception {
    startWith("--max-calls 2");
    NatPhone.Call answered = talk();
    WireMessage ringing = ring(abroad());
    assertRefused("max_calls");

    carrier.respond(ringing, 486);
    awaitCalls(1);
    NatPhone.Call second = talk();
    assertRefused("max_calls");
    thief.hangUp(answered, carrier);
    thief.isHungUpOn(second, carrier);

    talk();
    talk();
    assertRefused("max_calls");
  }

  @Test
  void manyWorkersAdmitExactlyTheLimitOfABurst() throws Exception {
    startWith("--max-calls 5", settings -> settings.threads(4));
    carrier.onMessage(message -> carrier.respond(message, 100));
    List<TextRequest> burst = Stream.generate(() -> thief.answered(abroad())).limit(40).toList();

    burst.forEach(thief::send);

    events.await("refused", 35);
    assertThat(events.await("call_started", 5)).hasSize(5);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void callsThatFailCountForTheMinuteToo(boolean stateless) throws Exception {
    startWith("--calls-per-minute 3", settings -> settings.stateless(stateless));
    for (int n = 0; n < 3; n++) {
      WireMessage delivered = ring(abroad());
      carrier.respond(delivered, 486);
    }

    assertRefused("calls_per_minute");
  }

  @Test
  void realmsDefaultHoldsUnlessTheAccountHasItsOwn() throws Exception {
    admin("realm add capped.example --max-calls 0");
    addUsers("capped.example", "100", "101");
    addUser("capped.example", "102 --max-calls unlimited");
    start();
    user("101", "capped.example").registered();

    assertThat(user("100", "capped.example").call("101")).isEqualTo(403);
    assertThat(user("102", "capped.example").call("101")).isEqualTo(486);
  }

  @Test
  void emergencyCallPassesEveryLimitAndOutlastsItsAccount() throws Exception {
    startWith("--max-calls 1 --calls-per-minute 1", CallLimitsTest::withoutGrace);
    talk();
    assertRefused("max_calls");
    NatPhone.Call emergency = thief.call(invite("911"), carrier);

    admin("user disable " + name);

    assertThat(events.await("call_ended")).contains(entry("cause", "account_disabled"));
    awaitCalls(1);
    assertThat(lab.desk().calls(name).get(0).callId()).isEqualTo(emergency.ok().header("Call-ID"));
  }

  @Test
  void operatorsOwnEmergencyNumberPassesTheLimits() throws Exception {
    var listing =
        new RequestFilter() {
          @Override
          public CompletableFuture<Optional<RoutingDecision.Reply>> filter(
              SipRequest request, Admission admission) {
            return RequestFilter.NONE.filter(request, admission);
          }

          @Override
          public boolean mustPass(SipRequest request, Admission admission) {
            return request.requestUri().startsWith("sip:999@");
          }
        };
    startWith(
        "--max-calls 0",
        settings -> settings.route("prefix:999", Lab.url(carrier)).filter(listing));

    assertRefused("max_calls");
    assertThat(thief.call(invite("999"), carrier).ok().status()).isEqualTo(200);
  }

  private static ProxyBuilder withoutGrace(ProxyBuilder settings) {
    settings.graceOfDisabled = Duration.ZERO;
    return settings;
  }

  @Test
  void operatorEndsACallWithAByeToEachSide() throws Exception {
    startWith("");
    TextRequest invite = thief.begin(abroad().with("Record-Route", "<sip:pbx.example;lr>"));
    WireMessage delivered = carrier.take(message -> message.isCopyOf(invite));
    // As if the carrier had two proxies of its own.
    carrier.respond(
        new WireMessage(
            delivered
                .text()
                .replaceFirst(
                    "Record-Route:",
                    "Record-Route: <sip:far.example;lr>, <sip:near.example;lr>\r\nRecord-Route:"),
            delivered.source()),
        200);
    WireMessage ok = thief.response(invite, 200);
    talk();

    assertThat(lab.desk().endCalls(name, ok.header("Call-ID")))
        .singleElement()
        .matches(
            call ->
                call.outgoing()
                    && call.nextHop().equals(Lab.url(carrier))
                    && call.answeredMillis() > 0);

    WireMessage toCallee = carrier.take(message -> message.isRequest("BYE"));
    assertThat(toCallee.text()).startsWith("BYE sip:peer@" + carrier.hostPort() + " ");
    assertThat(toCallee.items("Route"))
        .containsExactly("<sip:near.example;lr>", "<sip:far.example;lr>");
    assertThat(Stream.of("From", "To", "Call-ID").map(toCallee::header))
        .containsExactly(ok.header("From"), ok.header("To"), ok.header("Call-ID"));
    assertThat(toCallee.header("CSeq")).isEqualTo(Dialogs.sequenceOf(invite) + 1 + " BYE");
    WireMessage toCaller = thief.take("BYE");
    assertThat(toCaller.items("Route")).containsExactly("<sip:pbx.example;lr>");
    assertThat(Stream.of("From", "To").map(toCaller::header))
        .containsExactly(ok.header("To"), ok.header("From"));
    assertThat(events.await("call_ended")).contains(entry("cause", "operator"));
    awaitCalls(1);

    // Each is repeated until it is answered.
    carrier.respond(carrier.take(message -> message.isRequest("BYE")), 200);
    thief.peer.respond(toCaller, 200);
    soon().until(() -> lab.metrics.get("proxychain.proxy.branches").gauge().value() == 0);
    assertThat(
            lab.metrics
                .get("proxychain.proxy.dropped")
                .tag("cause", "stray_response")
                .counter()
                .count())
        .isZero();
  }

  @Test
  void byeFollowsTheLatestCseqAndContact() throws Exception {
    startWith("");
    NatPhone.Call call = talk();
    TextRequest update = thief.begin(Dialogs.fromCaller("UPDATE", 40, call.invite(), call.ok()));
    carrier.respond(
        carrier.take(message -> message.isCopyOf(update)), 200, "Contact: <sip:moved@192.0.2.9>");
    thief.response(update, 200);

    lab.desk().endCalls(name, null);

    WireMessage bye = carrier.take(message -> message.isRequest("BYE"));
    assertThat(bye.text()).startsWith("BYE sip:moved@192.0.2.9 ");
    assertThat(bye.header("CSeq")).isEqualTo(Dialogs.sequenceOf(update) + 1 + " BYE");
  }

  @Test
  void ringingCallIsCancelledAndHungUpIfItsAnswerCrosses() throws Exception {
    startWith("");
    WireMessage ringing = ring(abroad());

    assertThat(lab.desk().endCalls(name, null))
        .singleElement()
        .matches(call -> call.answeredMillis() == 0);

    carrier.take(message -> message.isRequest("CANCEL"));
    carrier.respond(ringing, 200);
    carrier.take(message -> message.isRequest("BYE"));
    awaitCalls(0);
  }

  @Test
  void calleeSeesAndEndsItsIncomingCall() throws Exception {
    addUserWith(Lab.PASSWORD, "bob");
    startWith("");
    NatPhone bob = lab.phone("bob").registered();
    thief.call(bob.peer);

    assertThat(lab.desk().endCalls("bob", null)).singleElement().matches(call -> !call.outgoing());

    bob.take("BYE");
    thief.take("BYE");
    awaitCalls(0);
    assertThat(lab.desk().calls("bob")).isEmpty();
  }

  @Test
  void spoiledByeFreesItsPlaceOnlyByEndingTheCall() throws Exception {
    startWith("--max-calls 1");
    NatPhone.Call call = talk();
    TextRequest bye = thief.begin(Dialogs.fromCaller("BYE", 0, call.invite(), call.ok()));

    carrier.respond(carrier.take(message -> message.isCopyOf(bye)), 500);

    WireMessage ours = carrier.take(message -> message.isRequest("BYE") && !message.isCopyOf(bye));
    assertThat(ours.header("CSeq")).isEqualTo(Dialogs.sequenceOf(call.invite()) + 1 + " BYE");
    awaitCalls(0);
  }

  @Test
  void byeThatTheThiefsOwnPhoneAnswersDoesNotFreeTheCarriersCall() throws Exception {
    startWith("--max-calls 2");
    NatPhone accomplice = lab.phone(name).registered();
    TextRequest first = abroad();
    NatPhone.Call costly = thief.call(first, carrier);
    // The same Call-ID and tags.
    NatPhone.Call twin =
        thief.call(
            UdpPeer.withNewBranch(first.replace("+5355550100@", name + "@")), accomplice.peer);

    thief.hangUp(twin, accomplice.peer);
    thief.hangUp(twin, accomplice.peer);

    assertThat(twin.ok().header("Call-ID")).isEqualTo(costly.ok().header("Call-ID"));
    assertThat(lab.desk().calls(name))
        .singleElement()
        .matches(call -> call.nextHop().equals(Lab.url(carrier)));
  }

  @Test
  void callWhoseAnswerHasAnUnreadableToStillCounts() throws Exception {
    startWith("--max-calls 1");
    WireMessage ringing = ring(abroad());
    String to = ringing.header("To");

    carrier.respond(
        new WireMessage(ringing.text().replace("To: " + to, "To: <" + to), ringing.source()), 200);

    events.await("call_answered");
    assertRefused("max_calls");
  }

  @Test
  void inviteWithAToTagAndNoTokenCounts() throws Exception {
    startWith("--max-calls 1");
    talk();

    TextRequest disguised = abroad();
    String to = disguised.headers("To").get(0);
    assertThat(thief.complete(disguised.replace("To: " + to, "To: " + to + ";tag=x")).status())
        .isEqualTo(403);
  }

  @Test
  void answerThatComesAfterTheCallersCancelStillCounts() throws Exception {
    startWith("--max-calls 1");
    TextRequest invite = thief.begin(abroad());
    WireMessage delivered = carrier.take(message -> message.isCopyOf(invite));
    thief.send(Dialogs.cancel(invite));
    thief.response(invite, 487);

    carrier.respond(delivered, 200);
    thief.response(invite, 200);

    assertRefused("max_calls");
  }

  @Test
  void userAgentsThatIgnoreRecordRouteEndTheirCallsToo() throws Exception {
    startWith("--max-calls 1");
    NatPhone.Call call = talk();
    TextRequest bye = Dialogs.fromCaller("BYE", 10, call.invite(), call.ok());
    TextRequest unrouted =
        thief.begin(
            bye.replace("Route: " + bye.headers("Route").get(0) + "\r\n", "")
                .replace(bye.requestUri(), call.invite().requestUri()));

    carrier.respond(carrier.take(message -> message.isCopyOf(unrouted)), 200);

    awaitCalls(0);
  }

  @ParameterizedTest
  @CsvSource({"'x: 1;refresher=uac', 3600, session_timer", "'Subject: none', 1, longest_call"})
  void vanishedCallIsForgottenWithoutABye(String header, int longest, String cause)
      throws Exception {
    startWith("--max-calls 1", settings -> settings.longestCall(Duration.ofSeconds(longest)));
    carrier.respond(ring(abroad()), 200, header);

    assertThat(events.await("call_ended")).contains(entry("cause", cause));
    awaitCalls(0);
    assertThat(carrier.received(message -> message.isRequest("BYE"))).isEmpty();
    ring(abroad());
  }
}
