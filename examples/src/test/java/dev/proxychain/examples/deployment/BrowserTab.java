package dev.proxychain.examples.deployment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.proxychain.testing.Programs;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.ImmutableCapabilities;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.remote.CommandInfo;
import org.openqa.selenium.remote.HttpCommandExecutor;
import org.openqa.selenium.remote.RemoteWebDriver;
import org.openqa.selenium.remote.http.HttpClient;
import org.openqa.selenium.remote.http.HttpMethod;

/** A tab of Debian's Chromium, which can reach only 127.0.0.1. Its checks wait until they hold. */
final class BrowserTab extends RemoteWebDriver {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final int MAX_TAB_STOPS = 40;
  private static final Path AXE =
      Path.of("../credential-server/target/console-tools/node_modules/axe-core/axe.min.js");
  private static final Map<String, CommandInfo> DEVTOOLS =
      Map.of("cdp", new CommandInfo("/session/:sessionId/goog/cdp/execute", HttpMethod.POST));
  private static final String RECORD_FAULTS =
      """
      for (const type of ["error", "unhandledrejection", "securitypolicyviolation"]) {
        addEventListener(type, (event) => {
          const what = event.effectiveDirective ?? event.reason?.stack ?? event.message;
          sessionStorage.faults = (sessionStorage.faults ?? "") + `${type}: ${what}\\n`;
        }, true);
      }
      """;

  private BrowserTab(HttpCommandExecutor driver, List<String> arguments) {
    super(driver, new ImmutableCapabilities("goog:chromeOptions", Map.of("args", arguments)));
  }

  static BrowserTab start(Programs programs) throws IOException {
    String port =
        programs.start("chromedriver --port=0").await("successfully on port (\\d+)\\.").group(1);
    List<String> arguments = new ArrayList<>(Programs.words(Browser.HEADLESS));
    arguments.add(Browser.NO_DNS);
    arguments.add("--user-data-dir=" + programs.file("profile"));
    if (System.getProperty("user.name").equals("root")) {
      arguments.add("--no-sandbox");
    }
    URL driver = URI.create("http://127.0.0.1:" + port).toURL();
    HttpClient http = HttpClient.Factory.createDefault().createClient(driver);
    var tab = new BrowserTab(new HttpCommandExecutor(http, DEVTOOLS, driver), arguments);
    tab.devTools("Page.addScriptToEvaluateOnNewDocument", Map.of("source", RECORD_FAULTS));
    tab.devTools("Network.enable", Map.of());
    return tab;
  }

  private void devTools(String command, Map<String, ?> parameters) {
    execute("cdp", Map.of("cmd", command, "params", parameters));
  }

  void screen(int width, String colorScheme) {
    devTools(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", 800, "deviceScaleFactor", 1, "mobile", false));
    Map<String, String> scheme = Map.of("name", "prefers-color-scheme", "value", colorScheme);
    devTools("Emulation.setEmulatedMedia", Map.of("features", List.of(scheme)));
  }

  void network(boolean online, Duration latency) {
    devTools(
        "Network.emulateNetworkConditions",
        Map.of(
            "offline",
            !online,
            "latency",
            latency.toMillis(),
            "downloadThroughput",
            -1,
            "uploadThroughput",
            -1));
  }

  /** Returns the uncaught errors and the policy's violations since the last call. */
  String takeFaults() {
    return (String)
        executeScript(
            "const all = sessionStorage.faults ?? ''; delete sessionStorage.faults; return all");
  }

  /** Returns the text of each element that matches and is on show. */
  List<String> texts(String selector) {
    return strings(
        executeScript(
            """
            return [...document.querySelectorAll(arguments[0])]
              .filter((element) => element.checkVisibility())
              .map((element) => element.innerText.replace(/\\s+/g, " ").trim())
            """,
            selector));
  }

  private static List<String> strings(Object list) {
    return ((List<?>) list).stream().map(String::valueOf).toList();
  }

  void shows(String selector, String... parts) {
    eventually(() -> assertThat(String.join("\n", texts(selector))).as(selector).contains(parts));
  }

  void showsExactly(String selector, String... texts) {
    eventually(() -> assertThat(texts(selector)).as(selector).containsExactly(texts));
  }

  /** Clicks the first match that has this text. */
  void click(String selector, String text) {
    eventually(
        () -> {
          List<WebElement> all = findElements(By.cssSelector(selector));
          WebElement wanted =
              all.stream().filter(one -> one.getText().contains(text)).findFirst().orElse(null);
          assertThat(wanted).as("%s with %s", selector, text).isNotNull();
          wanted.click();
        });
  }

  /** Replaces what a field holds. */
  void fill(String selector, String text) {
    eventually(
        () -> findElement(By.cssSelector(selector)).sendKeys(Keys.chord(Keys.CONTROL, "a"), text));
  }

  /** Types wherever the focus is. */
  void press(CharSequence... keys) {
    new Actions(this).sendKeys(keys).perform();
  }

  /** Returns what a screen reader calls the element that has the focus. */
  String focused() {
    return switchTo().activeElement().getAccessibleName();
  }

  void tabTo(String name) {
    List<String> passed = new ArrayList<>();
    for (String at = focused(); !at.startsWith(name); at = focused()) {
      passed.add(at);
      assertThat(passed).as("the way to " + name).hasSizeLessThan(MAX_TAB_STOPS);
      press(Keys.TAB);
    }
  }

  /** Checks that nothing sticks out sideways, and that axe-core finds no barrier. */
  void isAccessible() throws IOException {
    assertThat(AXE).as("what .ci/console/check fetches").exists();
    if (!Boolean.TRUE.equals(executeScript("return 'axe' in window"))) {
      executeScript(Files.readString(AXE));
    }
    Object faults =
        executeScript(
            """
            const { violations } = await axe.run({ preload: false, resultTypes: ["violations"] });
            const edge = document.documentElement.clientWidth;
            const wide = [...document.querySelectorAll("body *:not(.ladder *)")]
              .filter((element) => element.getBoundingClientRect().right > edge);
            return [
              ...violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
              ...wide.map((element) => `too wide: ${element.outerHTML.slice(0, 80)}`),
            ];
            """);
    assertThat(strings(faults)).isEmpty();
  }

  static void eventually(ThrowingRunnable check) {
    await()
        .atMost(PATIENCE)
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(50))
        .ignoreExceptionsInstanceOf(WebDriverException.class)
        .untilAsserted(check);
  }
}
