package dev.proxychain.examples.identity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.runtime.HostPort;
import dev.proxychain.testing.Program;
import dev.proxychain.testing.Programs;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.UdpPeer;
import dev.proxychain.testing.conformance.WireMessage;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Kamailio, with the routes of docs/identity-service.md, signs and verifies through the packaged
 * service. All is on loopback, and secsipidx is given its key and certificate as files.
 */
class IdentityServiceInteropIT {
  private static final String CALLER = "12025550100";
  private static final String CALLEE = "12025550199";
  private static final String SETTINGS =
      """
      #!KAMAILIO
      listen=udp:%s
      disable_tcp=yes
      auto_aliases=no
      dns=no
      rev_dns=no
      loadmodule "tm.so"
      loadmodule "tmx.so"
      loadmodule "pv.so"
      loadmodule "xlog.so"
      loadmodule "textops.so"
      loadmodule "http_client.so"
      loadmodule "json.so"
      modparam("http_client", "connection_timeout", 30)
      %s
      event_route[core:worker-one-init] { xwarn("serving\\n"); }
      request_route {
        if (method == "ACK") { exit; }
        $du = "sip:%s";
        if ($hdr(X-Route) == "SIGN_BY_HTTP") { route(SIGN_BY_HTTP); }
        if ($hdr(X-Route) == "VERIFY_BY_HTTP") { route(VERIFY_BY_HTTP); }
        if ($hdr(X-Route) == "SIGN_BY_REDIRECT") { route(SIGN_BY_REDIRECT); }
        if ($hdr(X-Route) == "VERIFY_BY_REDIRECT") { route(VERIFY_BY_REDIRECT); }
        t_relay();
      }
      """;

  @TempDir static Path directory;

  private static final UdpPeer caller = new UdpPeer();
  private static final UdpPeer callee = new UdpPeer();
  private static final InetSocketAddress kamailio = UdpPeer.freeAddress();
  private static Programs programs;
  private static Carrier carrier;
  private static Program service;

  @BeforeAll
  static void start() throws Exception {
    programs = new Programs(directory);
    carrier = new Carrier(directory);
    String options =
        "identity serve --listen http://127.0.0.1:0 --listen udp://127.0.0.1:0 --trust 127.0.0.1"
            + " --warm-up 0 --identity-attest A"
            + carrier.signing()
            + carrier.verifying();
    service =
        programs.start(
            Programs.java(Path.of("target/proxychain-proxy.jar")),
            List.of(Invocation.arguments(directory, options)));
    MatchResult ready = service.await("^ready http://(\\S+) udp://(\\S+)$");

    Matcher routes =
        Pattern.compile("(?s)```\\n(modparam.*?)```")
            .matcher(Files.readString(Path.of("../docs/identity-service.md")));
    assertThat(routes.find()).as("Kamailio's routes are in the docs").isTrue();
    String own =
        routes
            .group(1)
            .replace("127.0.0.1:8080", ready.group(1))
            .replace("127.0.0.1:5070", ready.group(2));
    programs.write(
        "kamailio.cfg", SETTINGS.formatted(HostPort.format(kamailio), own, callee.hostPort()));
    programs.start("kamailio -DD -E -n 1 -f kamailio.cfg -Y . -w .").await("serving$");
  }

  @AfterAll
  static void stop() {
    try (Programs all = programs;
        Carrier published = carrier;
        caller;
        callee) {
      service.terminate().exits(0);
    }
  }

  private static TextRequest invite(String from) {
    return caller.request("INVITE", "+" + from).replace("bob@", "+" + CALLEE + "@");
  }

  private static WireMessage through(String route, TextRequest invite) {
    caller.send(invite.with("X-Route", route).text(), kamailio);
    WireMessage arrived = callee.take(message -> message.isCopyOf(invite));
    callee.respond(arrived, 200);
    assertThat(arrived.text()).startsWith("INVITE sip:+" + CALLEE + "@example.com SIP/2.0");
    return arrived;
  }

  @ParameterizedTest
  @ValueSource(strings = {"HTTP", "REDIRECT"})
  void secsipidxAcceptsWhatKamailioHasSigned(String way) {
    String identity = through("SIGN_BY_" + way, invite(CALLER)).header("Identity");
    String check = "secsipidx -check -fidentity identity -fpubkey chain.pem -expire 600";
    programs.write("identity", identity);
    assertThat(programs.start(check).done().strip()).isEqualTo("ok");

    String other = through("SIGN_BY_" + way, invite("12025550101")).header("Identity");
    programs.write(
        "identity", identity.replace(identity.split("\\.", 3)[1], other.split("\\.", 3)[1]));
    assertThat(programs.start(check).status()).isNotZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"HTTP", "REDIRECT"})
  void kamailioVerifiesWhatSecsipidxHasSigned(String way) {
    String identity =
        programs
            .start(
                "secsipidx -sign-full -fprvkey key.pem -attest A -orig-tn %s -dest-tn %s -x5u %s/chain.pem"
                    .formatted(CALLER, CALLEE, carrier.site))
            .done()
            .strip();
    assertThat(asserted(way, invite(CALLER).with("Identity", identity)))
        .contains(CALLER, "verstat=TN-Validation-Passed");
    assertThat(asserted(way, invite("12025550101").with("Identity", identity)))
        .contains("verstat=TN-Validation-Failed");
    assertThat(
            asserted(
                way,
                invite(CALLER)
                    .with(
                        "P-Asserted-Identity",
                        "<tel:+" + CALLER + ";verstat=TN-Validation-Passed>")))
        .contains("verstat=No-TN-Validation");
  }

  private static String asserted(String way, TextRequest invite) {
    List<String> values = through("VERIFY_BY_" + way, invite).headers("P-Asserted-Identity");
    assertThat(values).hasSize(1);
    return values.get(0);
  }
}
