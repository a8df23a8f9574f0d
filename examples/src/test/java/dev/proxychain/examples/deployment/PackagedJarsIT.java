package dev.proxychain.examples.deployment;

import static dev.proxychain.examples.deployment.Site.REALM;
import static dev.proxychain.examples.deployment.Site.WRONG_PASSWORD;
import static dev.proxychain.examples.deployment.Site.passwordOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.AccountKey;
import dev.proxychain.client.internal.bundle.Bundle;
import dev.proxychain.testing.Program;
import dev.proxychain.testing.Programs;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The two jars, from an empty folder to a call, as an operator runs them. */
class PackagedJarsIT {
  @TempDir Path folder;

  @Test
  void anOperatorGetsFromNothingToACallAndStopsCleanly() {
    try (var programs = new Programs(folder)) {
      var site = new Site(programs);
      Program proxy = site.proxy(programs, "--listen udp://127.0.0.1:0");
      String through = through(proxy);

      Program bob = site.userAgent(programs, "answer" + through, "bob", passwordOf("bob"));
      bob.await("^ready ");
      Program call = site.userAgent(programs, "call bob" + through, "alice", passwordOf("alice"));
      assertThat(call.done().lines()).containsExactly("answered", "hung up");
      bob.await("^ended .*alice@example.com");

      Program refused = site.userAgent(programs, "call bob" + through, "alice", WRONG_PASSWORD);
      assertThat(refused.exits(1).out()).isEmpty();
      assertThat(refused.err().lines()).singleElement().asString().contains("the secret");
      assertThat(bob.out().lines()).filteredOn(line -> line.startsWith("answered")).hasSize(1);

      for (Program running : List.of(bob, proxy, site.server())) {
        assertThat(running.terminate().exits(0).err()).doesNotContain("ERROR", "Exception");
      }
    }
  }

  @Test
  void theMostVerboseLogsHoldNoSecret() throws Exception {
    try (var programs = new Programs(folder)) {
      var site = new Site(programs, "-Dorg.slf4j.simpleLogger.defaultLogLevel=trace");
      Program generation = site.admin("user add carol --generate-key");
      String key = generation.exits(0).await("\\p{XDigit}{32,}").group();
      site.admin("backup edge --out edge.backup").done();
      Program proxy = site.proxy(programs, "--listen udp://127.0.0.1:0 --backup edge.backup");
      String through = through(proxy);

      Program carol = site.userAgent(programs, "answer --key-stdin" + through, "carol", key);
      carol.await("^ready ");
      String byDigest = "call carol --duration 0 --auth digest" + through;
      site.userAgent(programs, "register" + through, "alice", passwordOf("alice")).done();
      site.userAgent(programs, byDigest, "bob", passwordOf("bob")).done();
      site.userAgent(programs, byDigest, "bob", WRONG_PASSWORD).exits(1);
      List.of(carol, proxy, site.server()).forEach(running -> running.terminate().exits(0));

      assertThat(proxy.err()).contains(" DEBUG ");
      assertThat(site.server().err()).contains(" DEBUG ");
      Pattern secrets = secrets(HexFormat.of().parseHex(key), programs.file("edge.bundle"));
      assertThat(generation.out()).as("the key, shown this once").containsPattern(secrets);
      for (Program program : programs.started()) {
        String output = program.equals(generation) ? program.err() : program.output();
        assertThat(output.lines().filter(secrets.asPredicate())).isEmpty();
      }
    }
  }

  private static String through(Program proxy) {
    return " --proxy " + proxy.await("^ready (udp://\\S+)").group(1);
  }

  /** Matches each secret as text, as hex and as Base64. */
  private static Pattern secrets(byte[] generatedKey, Path bundleFile) throws Exception {
    Bundle bundle = Bundle.read(bundleFile);
    List<byte[]> secrets = new ArrayList<>();
    secrets.addAll(List.of(generatedKey, bundle.key().getEncoded(), bundle.secret().toByteArray()));
    List<String> spellings = new ArrayList<>(List.of(WRONG_PASSWORD));
    for (String user : List.of("alice", "bob")) {
      String password = passwordOf(user);
      spellings.add(password);
      secrets.add(password.getBytes(UTF_8));
      secrets.add(AccountKey.fromPassword(user, REALM, password).toByteArray());
      for (String hash : List.of("MD5", "SHA-256", "SHA-512/256")) {
        byte[] a1 = String.join(":", user, REALM, password).getBytes(UTF_8);
        secrets.add(MessageDigest.getInstance(hash).digest(a1));
      }
    }
    for (byte[] secret : secrets) {
      spellings.add(HexFormat.of().formatHex(secret));
      spellings.add(Base64.getEncoder().withoutPadding().encodeToString(secret));
      spellings.add(Base64.getUrlEncoder().withoutPadding().encodeToString(secret));
    }
    List<String> quoted = spellings.stream().map(Pattern::quote).toList();
    return Pattern.compile(String.join("|", quoted), Pattern.CASE_INSENSITIVE);
  }
}
