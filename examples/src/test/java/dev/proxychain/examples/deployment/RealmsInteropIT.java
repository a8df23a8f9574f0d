package dev.proxychain.examples.deployment;

import static dev.proxychain.examples.deployment.Installation.passwordOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.testing.Program;
import dev.proxychain.testing.Programs;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A hosting operator's three domains, from one Kamailio table, with baresip and the packaged jars.
 */
class RealmsInteropIT {
  private static final List<String> DOMAINS =
      List.of("acme.example", "globex.example", "initech.example");
  private static final String THROUGH_PROXY = ";outbound=\"sip:127.0.0.1:5060\";answermode=auto\n";

  private static Programs network;

  private Programs phones;

  @BeforeAll
  static void install(@TempDir Path folder) throws NoSuchAlgorithmException {
    network = Programs.isolated(folder);
    var installation = new Installation(network);
    var table = new StringBuilder("username,domain,password,ha1\n");
    for (String domain : DOMAINS) {
      for (String name : List.of("100", "101", "pbx")) {
        byte[] ha1 =
            MessageDigest.getInstance("MD5")
                .digest(String.join(":", name, domain, passwordOf(name + domain)).getBytes(UTF_8));
        table.append("%s,%s,,%s\n".formatted(name, domain, HexFormat.of().formatHex(ha1)));
      }
    }
    network.write("subscriber.csv", table.toString());
    installation.admin("user import subscriber.csv --all-realms").done();
    installation.admin("realm set acme.example --country US").done();
    installation
        .admin("user number add pbx +12025550100..+12025550199 --realm acme.example")
        .done();
    installation.proxy(network, "--route prefix:+44=udp://127.0.0.1:5090");
  }

  @AfterAll
  static void stop() {
    if (network != null) {
      network.close();
    }
  }

  @BeforeEach
  void groupPhones(@TempDir Path folder) {
    phones = network.beside(folder);
  }

  @AfterEach
  void stopPhones() {
    try (Programs all = phones) {
      all.started().forEach(phone -> phone.terminate().status());
    }
  }

  private static String account(String name, String domain) {
    return "<sip:%s@%s>;auth_pass=%s".formatted(name, domain, passwordOf(name + domain))
        + THROUGH_PROXY;
  }

  private Program registered(String folder, String accounts) {
    Program phone = Baresip.start(phones, folder, 0, accounts);
    phone.await("200 OK .*\\[1 binding]");
    return phone;
  }

  private Program extension(String name, String domain) {
    return registered(name + domain, account(name, domain));
  }

  @Test
  void phonesNamed100ReachOnlyTheirOwn101() {
    Map<String, Program> callees =
        DOMAINS.stream()
            .collect(Collectors.toMap(domain -> domain, domain -> extension("101", domain)));

    for (String domain : DOMAINS.subList(0, 2)) {
      Program caller = extension("100", domain);
      caller.type("/dial sip:101@initech.example");
      Baresip.awaitResponse(caller, 403, "INVITE");
      caller.type("/dial 101");
      callees.get(domain).await("Call established: sip:100@" + domain);
      caller.await("Call established: sip:101@" + domain);
      caller.type("/hangup");
      Baresip.awaitResponse(caller, 200, "BYE");
    }

    assertThat(callees.get("acme.example").out()).doesNotContain("globex");
    assertThat(callees.get("globex.example").out()).doesNotContain("acme");
    assertThat(callees.get("initech.example").out()).doesNotContain("INVITE sip:");
  }

  @Test
  void trunkMakesAndTakesCallsOnItsRange() {
    Program carrier =
        Baresip.start(
            phones, "carrier", 5090, "<sip:+442079460000@127.0.0.1>;regint=0;answermode=auto\n");
    carrier.await("baresip is ready");
    String number =
        "<sip:+12025550142@acme.example>;regint=0;auth_user=pbx;auth_pass="
            + passwordOf("pbxacme.example")
            + THROUGH_PROXY;
    Program pbx = registered("pbx", number + account("pbx", "acme.example"));

    pbx.type("/dial 011442079460000");
    carrier.await("Call established: sip:\\+12025550142@acme.example");
    carrier.type("/hangup");
    Baresip.awaitResponse(carrier, 200, "BYE");

    Program caller = extension("100", "globex.example");
    caller.type("/dial +12025550142");
    pbx.await("Call established: sip:100@globex.example");
    pbx.type("/hangup");
    Baresip.awaitResponse(pbx, 200, "BYE");

    assertThat(carrier.out()).contains("INVITE sip:+442079460000@127.0.0.1:5090;user=phone ");
    assertThat(pbx.out()).contains("INVITE sip:+12025550142@127.0.0.1:");
  }
}
