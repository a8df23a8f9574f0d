package dev.proxychain.server.internal.command;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import dev.proxychain.server.internal.admin.NumberAdmin;
import dev.proxychain.server.internal.proxy.Restriction;
import dev.proxychain.server.testing.HomeFixture;
import dev.proxychain.server.testing.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The commands for realms, numbers and trunks. */
class RealmCommandsTest extends HomeFixture {
  private Outcome run(String line) {
    return runWith("pass word\n", line);
  }

  private Outcome runWith(String input, String line) {
    return server.admin(
        input,
        line.replace("DIR", folder.toString()).replace("ACME", "--realm=acme.example").split(" "));
  }

  private void assertJson(String line, String expected) {
    assertThat(JsonParser.parseString(run(line).done()))
        .isEqualTo(JsonParser.parseString(expected));
  }

  @BeforeEach
  void addRealm() {
    run("realm add acme.example --domain sip.acme.example --country us").done();
  }

  @Test
  void realmsAreChangedListedAndServedBySomeProxies() {
    run("realm set acme.example --allow-calls-from * --no-country --max-calls 4").done();
    assertJson(
        "realm list --json",
        """
        [{"realm": "acme.example", "default": false, "domains": ["sip.acme.example"], "country": null, "callers": ["*"],
          "maxCalls": 4, "callsPerMinute": null},
         {"realm": "example.com", "default": true, "domains": [], "country": null, "callers": [],
          "maxCalls": null, "callsPerMinute": null}]
        """);

    run("proxy add west --out DIR/west ACME").done();
    run("proxy restrict west").done();
    assertThat(home.proxies().require("west").restriction())
        .isEqualTo(new Restriction(true, List.of("acme.example")));
    run("proxy restrict west --realm Example.com").done();
    assertThat(run("proxy list --json").done()).contains("\"realms\":[\"example.com\"]");
    run("proxy unrestrict west").done();
    assertThat(home.proxies().require("west").restriction()).isEqualTo(Restriction.NONE);

    run("user add 100 --generate-key ACME").done();
    run("realm remove acme.example").failed(1, "--with-users");
    run("realm remove acme.example --with-users").done();
    run("user list ACME").failed(1, "no realm acme.example");
  }

  @Test
  void everyUserCommandKeepsToItsRealm() throws IOException {
    String before = run("user show alice").done();
    run("user add alice --generate-key ACME").done();
    run("user passwd alice --password-stdin --schemes pc,digest ACME").done();
    run("user alias add alice tel:+1 ACME").done();
    assertThat(run("user alias add alice sip:alice@example.com ACME").err())
        .startsWith("warning: The alias");
    run("user alias remove alice tel:+1 ACME").done();
    run("user move alice --proxy west --proxy edge ACME").done();
    run("user set alice --source 192.0.2.0/24 --source 2001:db8::1 --caller-id +15550100 ACME")
        .done();
    run("user number add alice +15550100..+15550199 +4420 ACME").done();
    run("user number remove alice +15550100 ACME").done();
    run("user disable alice ACME").done();
    assertJson(
        "user show alice --json ACME",
        """
        {"username": "alice", "realm": "acme.example", "enabled": false, "schemes": ["pc", "digest"],
         "proxies": ["west", "edge"], "aliases": ["sip:alice@example.com"],
         "sources": ["192.0.2.0/24", "2001:db8::1/128"], "callerId": "+15550100", "contact": null,
         "numbers": ["+4420", "+15550101..+15550199"],
         "maxCalls": null, "callsPerMinute": null, "maxCallsInForce": "unlimited", "callsPerMinuteInForce": "unlimited"}
        """);
    assertThat(run("user alias check").done()).isEmpty();
    assertThat(run("user alias check --all-realms").done())
        .contains("lies in the realm example.com");

    run("user enable alice ACME").done();
    assertThat(run("user list --all-realms --proxy edge").done().lines().skip(1))
        .containsExactly(
            "alice\ttrue\tpc,digest\tedge\t-\texample.com",
            "alice\ttrue\tpc,digest\twest,edge\tsip:alice@example.com\tacme.example");
    run("user set alice --no-source --no-caller-id ACME").done();
    assertThat(run("user show alice ACME").done()).contains("sources\t-\ncallerId\t-\n");

    // This is the realm that init makes, in a file that all commands share.
    Files.writeString(folder.resolve("settings"), "realm=acme.example\n");
    assertThat(run("user show alice --config DIR/settings").done()).isEqualTo(before);
    run("user remove alice ACME").done();
    assertThat(run("user show alice").done()).isEqualTo(before);
    assertThat(run("audit ACME").done())
        .contains("\tuser number add\talice@acme.example +4420 ")
        .doesNotContain("pass word", "\talice\n");
  }

  @Test
  void limitsAreAnAccountsOwnOrItsRealms() throws IOException {
    run("realm set acme.example --max-calls 4 --calls-per-minute 10").done();
    run("user add pbx --password-stdin --max-calls unlimited ACME").done();
    assertThat(run("user show pbx ACME").done())
        .endsWith(
            "maxCalls\tunlimited\ncallsPerMinute\t-\nmaxCallsInForce\tunlimited\ncallsPerMinuteInForce\t10\n");

    run("user set pbx --max-calls default --calls-per-minute 0 ACME").done();
    run("user alias add pbx tel:+1 ACME").done();
    run("realm set acme.example --no-country").done();
    assertThat(run("user show pbx ACME").done())
        .endsWith("maxCalls\t-\ncallsPerMinute\t0\nmaxCallsInForce\t4\ncallsPerMinuteInForce\t0\n");
    assertThat(run("audit").done())
        .contains(
            "user add\tpbx@acme.example maxCalls=unlimited\n",
            "user set\tpbx@acme.example maxCalls= callsPerMinute=0\n",
            " maxCalls=4 callsPerMinute=10\n");

    Files.writeString(folder.resolve("settings"), "calls-per-minute=unlimited\n");
    run("user set pbx --no-source --config DIR/settings ACME").done();
    assertThat(run("user show pbx ACME").done()).endsWith("callsPerMinuteInForce\t0\n");

    for (String bad : List.of("-1", "1000001", "99999999999", "many", "")) {
      run("user set pbx ACME --max-calls=" + bad).failed(2, "from 0 to 1000000");
    }
  }

  @Test
  void numbersComeFromAFileOrStandardInput() throws IOException {
    Files.writeString(
        folder.resolve("numbers"),
        "\uFEFF+15550100\r\n\r\n# London\r\n +442070000000..+442070000099 ");
    run("user number add alice --file DIR/numbers").done();
    runWith("+442070000000\n", "user number remove alice --file -").done();

    runWith("+15550101\n\n1.55501E+10\n", "user number add alice --file -")
        .failed(1, "line 3: A number is");
    runWith("", "user number add alice --file -").failed(1, "Give 1 to");
    runWith("+1\n".repeat(NumberAdmin.MAX_RANGES + 1), "user number add alice --file -")
        .failed(1, "Give 1 to");
    runWith("\n".repeat((8 << 20) + 1), "user number add alice --file -")
        .failed(1, "larger than 8 MiB");
    Files.writeString(folder.resolve("numbers"), "+15550101", UTF_16);
    run("user number add alice --file DIR/numbers").failed(1, "not UTF-8");
    run("user number add alice +1 --file -").failed(2, "Give either");
    run("user number add alice").failed(2, "Give either");

    assertThat(run("user number list alice").done().lines())
        .containsExactly("first\tlast", "+15550100\t+15550100", "+442070000001\t+442070000099");
  }

  @Test
  void badInputIsRefusedAndChangesNothing() {
    run("user add pbx --source 192.0.2.0/24 --contact sip:192.0.2.10;transport=TLS").done();
    assertThat(run("user show pbx").done())
        .contains("schemes\t-\n", "contact\tsip:192.0.2.10:5061;transport=tls\n");
    String audit = run("audit").done();
    assertThat(audit).contains("\tuser add\tpbx sources=192.0.2.0/24\n");

    run("user set pbx --no-source").failed(1, "would admit anyone");
    run("user set alice --no-secret").failed(1, "would admit anyone");
    run("user set pbx --source 0.0.0.0/0").failed(1, "Narrow each");
    run("user set pbx --source 192.0.2.10 --source 2001::/31").failed(1, "Narrow each");
    run("user set pbx --source 198.51.100.1").failed(1, "in none of the account's sources");
    run("user set pbx --no-contact").failed(1, "needs a contact");
    run("user set pbx --contact sip:pbx.example").failed(1, "A contact is");
    run("user set pbx --source pbx.example").failed(1, "A source is");
    run("user set pbx --caller-id 5550100").failed(1, "A caller id is");
    run("user set alice --contact sip:192.0.2.10").failed(1, "has no fixed contact");
    run("user set pbx").failed(2, "Name something");
    run("user set pbx --source 192.0.2.10 --no-source").failed(2, "Give either");
    run("user add bob@acme.example --password-stdin ACME").failed(1, "Leave out @acme.example");
    run("user list --all-realms ACME").failed(2, "Give either");
    run("realm add acme.example").failed(1, "realm set");
    run("realm add a;b").failed(1, "A realm's name is");
    run("realm add new.example --domain a:5060").failed(1, "A domain is");
    run("realm add new.example --country UK").failed(1, "ISO 3166");
    run("realm set acme.example --allow-calls-from new.example").failed(1, "Add it first");
    run("realm set acme.example").failed(2, "Name something");
    run("proxy restrict edge --realm new.example").failed(1, "Add it first");

    assertThat(run("audit").done()).isEqualTo(audit);
  }
}
