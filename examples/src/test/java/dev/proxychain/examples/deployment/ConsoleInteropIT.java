package dev.proxychain.examples.deployment;

import static dev.proxychain.examples.deployment.BrowserTab.eventually;
import static dev.proxychain.examples.deployment.ConsoleFixture.encode;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.examples.deployment.ConsoleFixture.Phone;
import dev.proxychain.testing.Programs;
import dev.proxychain.testing.TextRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.Keys;

/** The support console in headless Chromium, over the packaged server and proxy. */
class ConsoleInteropIT {
  private static final String MARKUP =
      "<img src=x onerror=alert(1)></pre><script>alert(2)</script>";
  private static final String ALL_CLEAR = "Nothing here stops it from calling";
  private static final String SEARCH = "[type=search]";
  private static final String FINDING = ".finding";
  private static final String DEVICES = "[aria-label=Devices]";
  private static final String CALLS = "[aria-label=Calls]";
  private static final String TRACE = "[aria-label=Trace]";

  private static Programs programs;
  private static ConsoleFixture installation;
  private static BrowserTab tab;

  @BeforeAll
  static void install(@TempDir Path folder) throws IOException {
    programs = new Programs(folder);
    installation = new ConsoleFixture(programs);
    tab = BrowserTab.start(programs);
  }

  @AfterAll
  static void stop() {
    programs.close();
    if (installation != null) {
      installation.close();
    }
  }

  @BeforeEach
  void signInAsTheOperator() {
    tab.network(true, Duration.ZERO);
    tab.screen(1280, "light");
    signIn(installation.token());
  }

  @AfterEach
  void nothingFailedOrBrokeThePolicy() {
    assertThat(tab.takeFaults()).isEmpty();
  }

  private static void signIn(String token) {
    tab.get(installation.url());
    tab.executeScript("sessionStorage.removeItem('proxychain.token')");
    tab.navigate().refresh();
    tab.fill("#token", token + Keys.ENTER);
    tab.shows("nav", "Accounts");
  }

  private static void open(String realm, String name) {
    tab.get(installation.url() + "#/account?realm=" + realm + "&name=" + encode(name));
    tab.shows("h1", "@" + realm);
  }

  private static void open(String name) {
    open(Installation.REALM, name);
  }

  private static void act(String selector, String button, String confirmation) {
    tab.click(selector + " button", button);
    tab.click("dialog button", confirmation);
  }

  @Test
  void keepsTheTokenOnlyInTheTab() {
    tab.navigate().refresh();
    tab.shows(".who", "desk all realms");
    assertThat(tab.manage().getCookies()).isEmpty();
    assertThat(tab.executeScript("return localStorage.length")).isEqualTo(0L);
    String urls = "return performance.getEntries().map(({name}) => name) + location.href";
    assertThat((String) tab.executeScript(urls)).contains("v1/token").doesNotContain("pcat_");

    tab.click("[aria-label='Sign out']", "");
    assertThat(tab.executeScript("return sessionStorage.length")).isEqualTo(0L);
    tab.fill("#token", "pcat_wrong" + Keys.ENTER);
    tab.shows("[role=alert]", "That token is wrong");
  }

  @Test
  void overviewShowsHealthCertificatesAndRates() throws Exception {
    Phone caller = installation.registered("110");
    caller.connect(caller.invite("111"), installation.registered("111"));
    assertThat(installation.phone("110", Installation.WRONG_PASSWORD).register()).isEqualTo(403);
    installation.put("realms/quiet.example", "{}");
    installation.put("proxies/west", "{'realms': ['quiet.example']}");
    installation.put("realms/quiet.example/users/110", "{'password': 'a secret'}");

    tab.navigate().refresh();
    tab.shows(".concerns", "Not connected to any server: proxy west.");
    tab.shows("[aria-label=Proxies]", "west Absent", "edge", "Ready");
    tab.shows("[aria-label='Credential servers']", "serves this page Ready");
    tab.shows("[aria-label=Certificates]", "Certificate authority", "edge Proxy bundle");
    assertThat(tab.texts(".chart .tools"))
        .hasSize(2)
        .allMatch(text -> text.matches("[1-9]\\d* (call|refusal)s? in the last hour"));
    tab.tabTo("Calls a minute");
    tab.press(Keys.HOME);
    tab.shows(".chart", "0 calls at ");

    open("quiet.example", "110");
    tab.shows(FINDING, "Not every proxy answered", "west");
    tab.shows(DEVICES, "west did not answer");
  }

  @Test
  void findsAnAccountByNameOrNumber() throws Exception {
    installation.add("201");
    installation.add("2010", "'enabled': false");
    installation.put("realms/example.com/users/201/numbers/+15550010000..+15550010499", "{}");

    tab.fill(SEARCH, "201");
    tab.showsExactly(".result", "201 example.com", "2010 example.com Disabled");
    tab.fill(SEARCH, "nobody");
    tab.shows("main", "No account matches");
    tab.fill(SEARCH, "+1 (555) 001-0042" + Keys.ENTER);
    tab.showsExactly("h1", "201@example.com");
    tab.shows("[aria-label=Account]", "+15550010000 to +15550010499");
    tab.shows(FINDING, "No device is registered");

    open("202");
    tab.shows("main", "There is no such account");
  }

  @Test
  void addsAnAccountThatAPhoneCanUse() {
    tab.click(".bar button", "Add account");
    tab.fill("#name", "alice" + Keys.ENTER);
    tab.shows("dialog [role=alert]", "already has an account of that name");
    tab.fill("#name", ".." + Keys.ENTER);
    tab.shows("dialog [role=alert]", "A browser cannot address");
    tab.fill("#name", "301" + Keys.ENTER);
    tab.shows("dialog", "The account is ready");

    assertThat(installation.phone("301", tab.texts(".secret").get(0)).register()).isEqualTo(200);
    assertThat(installation.phone("alice", Installation.passwordOf("alice")).register())
        .isEqualTo(200);
    tab.click("dialog button", "Done");
    tab.showsExactly("h1", "301@example.com");
    tab.shows(FINDING, ALL_CLEAR);
  }

  @Test
  void explainsAWrongPasswordAndResetsIt() throws Exception {
    installation.add("401");
    Phone phone = installation.phone("401", Installation.WRONG_PASSWORD);
    assertThat(phone.register()).isEqualTo(403);

    open("401");
    tab.shows(FINDING, "The phone has the wrong password", phone.peer().hostPort());
    tab.shows("[aria-label='Recent refusals']", "Wrong password", "Registration got 403");
    act("main", "Reset password", "Reset password");
    tab.shows("dialog", "The password is reset");

    String password = tab.texts(".secret").get(0);
    eventually(() -> assertThat(installation.phone("401", password).register()).isEqualTo(200));
    assertThat(installation.phone("401", Installation.passwordOf("401")).register()).isEqualTo(403);
    tab.click("dialog button", "Done");
    tab.shows(".checks", "1 registered");
  }

  @Test
  void dropsOneDeviceOfTwo() throws Exception {
    Phone kept = installation.registered("501");
    Phone dropped = installation.phone("501", Installation.passwordOf("501"));
    assertThat(dropped.register()).isEqualTo(200);

    open("501");
    tab.click("[aria-label='Drop sip:501@" + dropped.peer().hostPort() + "']", "Drop");
    tab.click("dialog button", "Drop device");

    tab.shows(".toasts", "The device is dropped.");
    tab.showsExactly(DEVICES + " td:first-child", "sip:501@" + kept.peer().hostPort());
  }

  @Test
  void explainsACallLimitAndEndsTheCall() throws Exception {
    Phone caller = installation.registered("601", "'maxCalls': 1", "'callsPerMinute': 20");
    Phone callee = installation.registered("602");
    caller.connect(caller.invite("602"), callee);

    open("601");
    tab.shows(FINDING, "It has reached its limit of 1 call at once");
    tab.shows("[aria-label=Limits]", "Calls at once 1 In use 1 Calls a minute 20");
    tab.shows(CALLS, "To 602", "Answered");
    act(CALLS, "End", "End call");

    for (Phone phone : List.of(caller, callee)) {
      phone.peer().respond(phone.peer().take(message -> message.isRequest("BYE")), 200);
    }
    tab.shows(CALLS, "No calls");
    tab.shows(FINDING, ALL_CLEAR);
  }

  @Test
  void disablesAndEnablesByKeyboardAlone() throws Exception {
    Phone phone = installation.registered("701");
    installation.add("7010");

    tab.press("/", "701");
    tab.showsExactly(".result b", "701", "7010");
    tab.press(Keys.DOWN, Keys.DOWN, Keys.UP, Keys.ENTER);
    tab.shows(FINDING, ALL_CLEAR);
    tab.tabTo("Disable");
    tab.press(Keys.ENTER);
    assertThat(tab.focused()).isEqualTo("Cancel");
    tab.press(Keys.ESCAPE);
    assertThat(tab.focused()).isEqualTo("Disable");
    assertThat(phone.register()).isEqualTo(200);

    tab.press(Keys.ENTER, Keys.TAB, Keys.ENTER);
    tab.shows(FINDING, "The account is disabled");
    tab.shows(DEVICES, "No devices");
    assertThat(phone.register()).isEqualTo(403);

    assertThat(tab.focused()).isEqualTo("Enable");
    tab.press(Keys.ENTER, Keys.ENTER);
    tab.shows(".checks", "Account Enabled");
    eventually(() -> assertThat(phone.register()).isEqualTo(200));
  }

  @Test
  void drawsATraceWhoseHostileTextStaysText() throws Exception {
    Phone caller = installation.registered("801");
    Phone callee = installation.registered("802");
    open("801");
    tab.click(TRACE + " button", "Start a trace");
    tab.shows(TRACE, "Recording", "Waiting for messages");

    assertThat(caller.register()).isEqualTo(200);
    TextRequest invite = caller.invite("802").with("Subject", MARKUP + "\u202Egpj.exe");
    caller.connect(invite.replace("Call-ID: ", "Call-ID: <b>\"]"), callee);
    tab.shows(".lanes", caller.peer().hostPort(), "edge", callee.peer().hostPort());
    tab.click("option", "INVITE to 802");
    eventually(
        () ->
            assertThat(tab.texts(".arrow.right"))
                .containsExactly("INVITE", "ACK", "INVITE", "INVITE", "ACK", "ACK"));
    assertThat(tab.texts(".arrow.left")).contains("200 Peer").first().asString().startsWith("407");

    tab.tabTo("Messages to show");
    tab.tabTo("Stop");
    tab.press(Keys.ENTER);
    tab.shows(TRACE, "Trace again");
    tab.press(Keys.TAB, Keys.DOWN, Keys.DOWN, Keys.DOWN);
    tab.shows("pre", "CSeq: 2 INVITE", "Subject: " + MARKUP + "\\u202egpj.exe");
    assertThat(tab.texts("pre").get(0)).doesNotContainPattern("response=\"\\p{XDigit}{32}");
    tab.click("[role=option]", "200 Peer");
    tab.shows("pre", "SIP/2.0 200 Peer");

    act(CALLS, "End", "End call");
    tab.shows(".toasts", "The call is ended.");
    assertThat(tab.texts("main img, main script")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {MARKUP, "a/../b?c#d&e=%2F+\\\"'", "__proto__", "Zoë\u202E名前"})
  void aHostileNameStaysText(String name) throws Exception {
    String shown = name.replace("\u202E", "\\u202e");
    installation.add(name);

    tab.fill(SEARCH, name.substring(0, 3));
    tab.showsExactly(".result b", shown);
    tab.click(".result", "");
    tab.showsExactly("h1", shown + "@example.com");
    tab.shows(FINDING, "the user name " + shown + ",");
    tab.click("main button", "Disable");
    tab.showsExactly("dialog h2", "Disable " + shown + "?");
    tab.click("dialog button", "Disable account");
    tab.shows(FINDING, "The account is disabled");
  }

  @Test
  void theBrowserRefusesMarkupAndOtherSites() {
    String elsewhere =
        "http://" + installation.installation().server().await("^ready .* metrics (\\S+)").group(1);
    String attempt = "try { await %s; return 'done' } catch (e) { return e.name }";
    String fetch = attempt.formatted("fetch(arguments[0], arguments[1])");

    assertThat(tab.executeScript(attempt.formatted("(document.body.innerHTML = '<p>')")))
        .isEqualTo("TypeError");
    assertThat(tab.executeScript(fetch, elsewhere, Map.of("mode", "no-cors")))
        .isEqualTo("TypeError");
    tab.navigate().refresh();
    assertThat(tab.takeFaults()).contains("require-trusted-types-for", "connect-src");

    tab.get(elsewhere + "/health");
    assertThat(tab.executeScript(fetch, elsewhere + "/health", Map.of())).isEqualTo("done");
    Map<String, ?> signed =
        Map.of("headers", Map.of("Authorization", "Bearer " + installation.token()));
    assertThat(tab.executeScript(fetch, installation.url() + "v1/token", signed))
        .isEqualTo("TypeError");
  }

  @Test
  void offersOnlyWhatTheTokenMayDo() throws Exception {
    installation.registered("901");
    installation.put("realms/acme.example", "{'maxCalls': 3}");

    signIn(installation.newToken("watcher --read-only"));
    open("901");
    tab.shows(DEVICES, "sip:901@");
    tab.shows(TRACE, "No trace");
    assertThat(tab.texts("button")).containsExactly("Skip to the page", "");

    signIn(installation.newToken("customer --realm acme.example"));
    tab.showsExactly("nav a", "Accounts");
    tab.shows("main", "acme.example has no accounts yet");
    tab.click("main button", "Add account");
    tab.fill("#name", "901" + Keys.ENTER);
    tab.click("dialog button", "Done");
    tab.shows("[aria-label=Limits]", "3 the realm's default");
    assertThat(tab.texts(TRACE)).isEmpty();
    open("901");
    tab.shows("main", "There is no such account");

    installation.installation().admin("token revoke customer").done();
    tab.shows("main", "Your token is no longer valid.");
  }

  @Test
  void saysWhenItIsLoadingOrCannotLoad() {
    open("bob");
    tab.shows(FINDING, "No device is registered");
    tab.network(false, Duration.ZERO);
    tab.shows(DEVICES, "This may be out of date. The server does not answer.");
    tab.click("main button", "Disable");
    tab.click("dialog button", "Disable account");
    tab.shows("dialog [role=alert]", "may or may not have been made");

    open("alice");
    tab.shows("[role=alert]", "This could not be loaded");
    tab.network(true, Duration.ZERO);
    tab.fill(SEARCH, "bob");
    tab.showsExactly(".result", "bob example.com");

    tab.network(false, Duration.ZERO);
    tab.fill(SEARCH, "alice");
    tab.shows("[role=alert]", "This could not be loaded");
    tab.network(true, Duration.ZERO);
    tab.click("main button", "Try again");
    tab.showsExactly(".result", "alice example.com");

    tab.network(true, Duration.ofMinutes(1));
    tab.click(".result", "alice");
    tab.showsExactly("[aria-label=Loading]", "");
  }

  @ParameterizedTest
  @CsvSource({"320, dark", "1280, light"})
  void everyPageFitsAndIsAccessible(int width, String colorScheme) throws Exception {
    String name = colorScheme + "-" + "w".repeat(90);
    Phone caller = installation.registered(name, "'maxCalls': 2");
    installation.put("realms/example.com/users/" + name + "/trace", "{}");
    caller.connect(caller.invite("" + width), installation.registered("" + width));
    assertThat(caller.caller().complete(caller.invite("9".repeat(60))).status()).isNotEqualTo(200);
    tab.screen(width, colorScheme);

    tab.shows("[aria-label=Proxies]", "edge");
    tab.isAccessible();
    tab.fill(SEARCH, colorScheme);
    tab.showsExactly(".result b", name);
    tab.isAccessible();
    tab.click(".result", "");
    tab.shows(FINDING, "was refused");
    tab.shows("pre", "INVITE");
    tab.isAccessible();
    tab.click("main button", "Reset password");
    tab.isAccessible();
    tab.press(Keys.ESCAPE);
    tab.click("[aria-label='Sign out']", "");
    tab.isAccessible();
  }
}
