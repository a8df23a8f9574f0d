package dev.proxychain.examples.deployment;

import static dev.proxychain.examples.deployment.Installation.passwordOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import dev.proxychain.Scheme;
import dev.proxychain.testing.Program;
import dev.proxychain.testing.Programs;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.Caller;
import dev.proxychain.testing.conformance.UdpPeer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The alert rules and the dashboard in deploy/monitoring, against promtool and the real programs.
 */
class MonitoringInteropIT {
  private static final Path MONITORING = Path.of("..", "deploy", "monitoring").toAbsolutePath();
  // A metric's name has an underscore, and unlike a function's is not followed by a parenthesis.
  private static final Pattern SELECTOR =
      Pattern.compile("(?<![\\w$\"])([a-z]+_\\w++)(?!\\()(?:\\{([^}]*)})?");
  private static final Pattern MATCHER = Pattern.compile("(\\w+)=~?\"([^\"]*)\"");
  private static final Set<String> ADDED_BY_PROMETHEUS = Set.of("job", "instance");

  @TempDir Path folder;

  @Test
  void promtoolAcceptsTheRulesTheirTestsAndTheDashboardsQueries() throws IOException {
    List<Map<String, String>> asRules = new ArrayList<>();
    for (String query : dashboardQueries()) {
      asRules.add(
          Map.of(
              "record", "query" + asRules.size(), "expr", query.replace("$__rate_interval", "5m")));
    }
    try (var programs = new Programs(folder)) {
      programs.write(
          "queries.yml",
          new Gson().toJson(Map.of("groups", List.of(Map.of("name", "all", "rules", asRules)))));

      programs
          .start(
              List.of(
                  "promtool",
                  "check",
                  "rules",
                  "--lint-fatal",
                  "queries.yml",
                  "" + MONITORING.resolve("alerts.yml")))
          .done();
      programs
          .start(List.of("promtool", "test", "rules", "" + MONITORING.resolve("alerts_test.yml")))
          .done();
    }
    assertThat(firstGroups("alertname: (\\w+)", "alerts_test.yml"))
        .containsExactlyInAnyOrderElementsOf(firstGroups("- alert: (\\w+)", "alerts.yml"));
  }

  @Test
  void everyMetricAndLabelThatTheyNameIsExported() throws Exception {
    List<String> exported = scrapeBothPrograms();
    List<String> alerts = firstGroups("(?s)expr: (.*?)\\n +(?:for|labels):", "alerts.yml");
    List<MatchResult> selectors =
        Stream.concat(alerts.stream(), dashboardQueries().stream())
            .flatMap(query -> SELECTOR.matcher(query).results())
            .toList();

    assertThat(alerts).hasSameSizeAs(firstGroups("- alert: (\\w+)", "alerts.yml"));
    assertThat(selectors).hasSizeGreaterThan(alerts.size());
    for (MatchResult selector : selectors) {
      List<String> samples =
          exported.stream().filter(line -> line.matches(selector.group(1) + "[{ ].*")).toList();
      assertThat(samples).as(selector.group()).isNotEmpty();
      for (String label : labelsIn(selector.group(2) == null ? "" : selector.group(2))) {
        assertThat(samples).as(selector.group()).anyMatch(line -> line.contains(label));
      }
    }
  }

  private static List<String> labelsIn(String matchers) {
    return MATCHER
        .matcher(matchers)
        .results()
        .filter(matcher -> !ADDED_BY_PROMETHEUS.contains(matcher.group(1)))
        .flatMap(
            matcher ->
                Stream.of(matcher.group(2).split("\\|"))
                    .map(value -> matcher.group(1) + "=\"" + value + "\""))
        .toList();
  }

  private static List<String> firstGroups(String regex, String file) throws IOException {
    return Pattern.compile(regex)
        .matcher(Files.readString(MONITORING.resolve(file)))
        .results()
        .map(found -> found.group(1))
        .toList();
  }

  private static List<String> dashboardQueries() throws IOException {
    JsonElement dashboard =
        JsonParser.parseString(Files.readString(MONITORING.resolve("dashboard.json")));
    List<String> queries = new ArrayList<>();
    for (JsonElement panel : dashboard.getAsJsonObject().getAsJsonArray("panels")) {
      JsonArray targets = panel.getAsJsonObject().getAsJsonArray("targets");
      if (targets != null) {
        targets.forEach(target -> queries.add(target.getAsJsonObject().get("expr").getAsString()));
      }
    }
    assertThat(queries).isNotEmpty();
    return queries;
  }

  /** The proxy has every part that exports something, and logs all that it can. */
  private List<String> scrapeBothPrograms() throws Exception {
    try (var programs = new Programs(folder);
        var phone = new UdpPeer();
        var pbx = new UdpPeer("127.0.0.2");
        var carrier = new UdpPeer()) {
      int port = Programs.freePort();
      programs.start("redis-server --bind 127.0.0.1 --port " + port + " --requirepass open-sesame");
      programs.write("redis-password", "open-sesame\n");
      // The CA list is at a private address, and so is never fetched.
      programs
          .start(
              Programs.java(Installation.PROXY_JAR),
              Programs.words("identity test-ca --out pki --domain example.com"))
          .done();
      var installation = new Installation(programs);
      carrier.onMessage(
          message -> {
            if (message.isRequest("INVITE")) {
              carrier.respond(message, 486);
            }
          });
      Program proxy =
          installation.proxy(
              programs,
              """
              --listen udp://127.0.0.1:0 --metrics 127.0.0.1:0 --events events.json --log-level trace
              --upstream acme.example=udp://%1$s --route example.org=udp://%1$s --trust 127.0.0.2
              --location redis://127.0.0.1:%2$s --location-password-file redis-password
              --identity-key pki/example.com-ec.key --identity-cert pki/example.com-ec.pem
              --identity-cert-url https://example.com/ec.pem --identity-verify verstat
              --identity-pa-trust pki/ca.pem --identity-ca-list https://127.0.0.1:%2$s/list
              """
                      .formatted(carrier.hostPort(), port)
                  + Installation.certify(programs));
      var address =
          new InetSocketAddress(
              InetAddress.getLoopbackAddress(),
              Integer.parseInt(proxy.await("^ready udp://\\S+:(\\d+)").group(1)));
      var alice = new Caller(phone, address, "alice", passwordOf("alice"), Scheme.DIGEST);
      TextRequest toSign = alice.request("INVITE").replace("bob@example.com", "bob@example.org");
      TextRequest toVerify = pbx.request("INVITE", "carol").replace("example.com", "example.org");
      assertThat(alice.complete(toSign).status()).isEqualTo(486);
      assertThat(pbx.exchange(toVerify, address).status()).isEqualTo(486);

      String metrics = SecretsIT.metricsOf(proxy) + SecretsIT.metricsOf(installation.server());
      assertThat(metrics).contains("proxychain_proxy_location_up 1");
      assertThat(proxy.output() + metrics).doesNotContain("open-sesame");
      return metrics.lines().toList();
    }
  }
}
