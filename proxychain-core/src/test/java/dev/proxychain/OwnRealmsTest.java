package dev.proxychain;

import static dev.proxychain.Rig.HOME;
import static dev.proxychain.Rig.parameter;
import static dev.proxychain.Rig.status;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.proxychain.testing.TextRequest;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Three realms that each have a user 100, whose password is the realm's first label. */
class OwnRealmsTest {
  private final InProcessCredentials credentials =
      InProcessCredentials.builder("example.com", withPassword("example"))
          .cache(Duration.ofHours(1), Duration.ofHours(1))
          .build();
  private Authenticator server = Authenticator.builder().credentials(credentials).build();

  OwnRealmsTest() {
    credentials.addRealm("acme.example", withPassword("acme"), "sip.acme.example");
    credentials.addRealm("globex.example", withPassword("globex"));
  }

  @ParameterizedTest
  @EnumSource(names = {"PROXYCHAIN", "DIGEST"})
  void eachRealmHasItsOwnUsers(Scheme scheme) {
    assertThat(user(register("example.com", "example.com", "example", scheme)))
        .isEqualTo("100@example.com");
    assertThat(user(register("sip.acme.example", "acme.example", "acme", scheme)))
        .isEqualTo("100@acme.example");
    assertThat(status(register("globex.example", "globex.example", "acme", scheme))).isEqualTo(403);
    assertThat(status(register("globex.example", "acme.example", "acme", scheme))).isEqualTo(401);
  }

  @ParameterizedTest
  @EnumSource(names = {"PROXYCHAIN", "DIGEST"})
  void realmsComeAndGoWithWhatWasCachedOfThem(Scheme scheme) {
    assertThat(status(register("acme.example", "acme.example", "acme", scheme))).isEqualTo(200);

    credentials.addRealm("acme.example", withPassword("sold"));
    assertThat(status(register("acme.example", "acme.example", "acme", scheme))).isEqualTo(403);
    assertThat(status(register("acme.example", "acme.example", "sold", scheme))).isEqualTo(200);

    credentials.removeRealm("acme.example");
    assertThat(parameter(register("acme.example", "acme.example", "sold", scheme), "realm"))
        .isEqualTo("example.com");
  }

  @Test
  void aChooserNamesTheRealmButNoPolicyReachesIntoAnother() {
    server =
        Authenticator.builder()
            .credentials(credentials)
            .allRealms((address, request, source) -> Optional.of("acme.example"))
            .addressPolicy((user, address, request) -> true)
            .build();

    assertThat(user(register("192.168.80.2", "acme.example", "acme", Scheme.DIGEST)))
        .isEqualTo("100@acme.example");
    assertThat(status(register("globex.example", "acme.example", "acme", Scheme.DIGEST)))
        .isEqualTo(403);
    assertThat(status(register("example.com", "acme.example", "acme", Scheme.DIGEST)))
        .isEqualTo(403);
  }

  @Test
  void aChoiceThatIsNotServedFallsToTheUsualOne() {
    server =
        Authenticator.builder()
            .credentials(credentials)
            .allRealms((address, request, source) -> Optional.of("gone.example"))
            .build();

    assertThat(user(register("acme.example", "acme.example", "acme", Scheme.DIGEST)))
        .isEqualTo("100@acme.example");
  }

  @Test
  void aHostStandsForOneRealm() {
    AccountStore store = withPassword("x");

    assertThatIllegalArgumentException()
        .isThrownBy(() -> credentials.addRealm("new.example", store, "SIP.acme.example."))
        .withMessageContaining("realm acme.example");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> credentials.addRealm("Example.com", store));
    assertThatIllegalArgumentException().isThrownBy(() -> credentials.removeRealm("example.com"));
  }

  private static AccountStore withPassword(String password) {
    return name ->
        completedFuture(
            Optional.of(Account.withPassword(password)).filter(a -> name.equals("100")));
  }

  private Verdict register(String host, String realm, String password, Scheme scheme) {
    return Rig.complete(
        ClientAuthenticator.builder("100", realm).password(password).schemes(scheme).build(),
        TextRequest.of("REGISTER", "100", "one")
            .replace("100@example.com", "100@" + host)
            .replace("sip:example.com", "sip:192.0.2.9"),
        request -> server.authenticate(request, Arrival.from(HOME), Runnable::run).join());
  }

  private static String user(Verdict verdict) {
    assertThat(verdict).isInstanceOf(Verdict.Accepted.class);
    return ((Verdict.Accepted) verdict).user().toString();
  }
}
