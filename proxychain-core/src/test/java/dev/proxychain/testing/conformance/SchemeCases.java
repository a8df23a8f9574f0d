package dev.proxychain.testing.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.Scheme;
import dev.proxychain.testing.TextRequest;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Requests that are admitted, and what is left of their credentials afterwards. */
interface SchemeCases {
  Rig rig();

  @Test
  default void aRequestWithNoCredentialsIsOfferedDigestOnly() {
    WireMessage response = rig().assertRejected(rig().phone.request("MESSAGE", "anyone"), 407);

    assertThat(response.challenges()).hasSize(1);
    assertThat(response.header("Proxy-Authenticate")).startsWith("Digest ").contains("example.com");
    assertThat(response.header("To")).contains(";tag=");
  }

  @Test
  default void aHelloIsOfferedProxychainOnlyAndSpendsNothing() {
    Caller caller = rig().newCaller(Scheme.PROXYCHAIN);

    WireMessage response = rig().assertRejected(caller.opening(caller.request("MESSAGE")), 407);
    int counter = rig().counter(caller);
    rig().assertRejected(caller.opening(caller.request("MESSAGE")), 407);

    assertThat(response.challenges()).hasSize(1);
    assertThat(response.header("Proxy-Authenticate")).startsWith("PC ");
    assertThat(rig().counter(caller)).isEqualTo(counter);
  }

  @ParameterizedTest
  @EnumSource(names = {"PROXYCHAIN", "DIGEST"})
  default void anAnswerIsAdmittedAndRemoved(Scheme scheme) {
    Caller caller = rig().newCaller(scheme);

    WireMessage forwarded = rig().assertForwarded(caller.answered(caller.request("MESSAGE")));

    assertThat(forwarded.credentials()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"PROXYCHAIN", "DIGEST"})
  default void registerIsChallengedWith401(Scheme scheme) {
    Caller caller = rig().newCaller(scheme);

    WireMessage challenge = rig().assertRejected(caller.opening(caller.request("REGISTER")), 401);
    TextRequest answer = caller.answered(caller.request("REGISTER").with("Expires", "60"));

    assertThat(challenge.headers("WWW-Authenticate")).hasSize(1);
    assertThat(rig().assertForwarded(answer).credentials()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"PROXYCHAIN", "DIGEST"})
  default void laterRequestsNeedNeitherChallengeNorFetch(Scheme scheme) {
    Caller caller = rig().newCaller(scheme);
    rig().assertForwarded(caller.answered(caller.request("MESSAGE")));
    int fetches = rig().issuer.fetches();

    for (String method : List.of("MESSAGE", "OPTIONS", "MESSAGE")) {
      rig().assertForwarded(caller.opening(caller.request(method)));
    }

    assertThat(rig().issuer.fetches()).isEqualTo(fetches);
  }

  @Test
  default void answersMayArriveOutOfOrder() {
    Caller caller = rig().knownCaller();
    TextRequest first = caller.opening(caller.request("MESSAGE"));
    TextRequest second = caller.opening(caller.request("MESSAGE"));

    rig().assertForwarded(second);
    rig().assertForwarded(first);
  }

  @Test
  default void aBodyArrivesUnchanged() {
    Caller caller = rig().knownCaller();
    TextRequest request = caller.opening(RefusalCases.withBody(caller.request("MESSAGE")));

    assertThat(rig().assertForwarded(request).asRequest().body()).isEqualTo(request.body());
  }

  @ParameterizedTest
  @EnumSource(names = {"PROXYCHAIN", "DIGEST"})
  default void otherRealmsKeepTheirCredentials(Scheme scheme) {
    Caller caller = rig().newCaller(scheme);
    TextRequest request =
        caller
            .answered(caller.request("MESSAGE").with("Proxy-Authorization", foreign("one")))
            .with("Proxy-Authorization", foreign("two"))
            .with("Authorization", foreign("three"));

    WireMessage forwarded = rig().assertForwarded(request);

    // A stack may respace the parameters.
    assertThat(forwarded.credentials().stream().map(value -> value.replace(", ", ",")))
        .containsExactly(foreign("one"), foreign("two"), foreign("three"));
    assertThat(forwarded.headers("Authorization")).hasSize(1);
  }

  @Test
  default void everyHeaderForOurRealmIsRemoved() {
    Caller caller = rig().knownCaller();
    String leftOver = foreign("old").replace("old.example", "example.com");
    TextRequest request = caller.opening(caller.request("MESSAGE")).with("Authorization", leftOver);

    assertThat(rig().assertForwarded(request).credentials()).isEmpty();
  }

  @Test
  default void credentialsForAnotherRealmAdmitNobody() {
    TextRequest request = rig().phone.request("MESSAGE", "anyone");

    rig().assertRejected(request.with("Proxy-Authorization", foreign("one")), 407);
  }

  @ParameterizedTest
  @ValueSource(strings = {"sip:sales@example.com", "sip:anonymous@anonymous.invalid"})
  default void anAliasOrAnAnonymousFromIsAllowed(String from) {
    Caller caller = rig().newCaller(Scheme.PROXYCHAIN, "sip:sales@example.com");
    TextRequest request =
        caller.request("MESSAGE").replace("sip:" + caller.username() + "@example.com", from);

    assertThat(rig().assertForwarded(caller.answered(request)).header("From")).contains(from);
  }

  static String foreign(String name) {
    return "Digest username=\"u\",realm=\""
        + name
        + ".example\",nonce=\"n\",uri=\"sip:bob@example.com\",response=\""
        + "0".repeat(32)
        + "\"";
  }
}
