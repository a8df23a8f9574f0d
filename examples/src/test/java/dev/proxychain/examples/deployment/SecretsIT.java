package dev.proxychain.examples.deployment;

import static dev.proxychain.examples.deployment.Installation.REALM;
import static dev.proxychain.examples.deployment.Installation.WRONG_PASSWORD;
import static dev.proxychain.examples.deployment.Installation.passwordOf;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.AccountKey;
import dev.proxychain.client.CredentialClient;
import dev.proxychain.client.internal.backup.BackupFile;
import dev.proxychain.client.internal.bundle.Bundle;
import dev.proxychain.internal.chain.ChainKeys;
import dev.proxychain.internal.credential.CredentialSupply;
import dev.proxychain.internal.digest.DigestHash;
import dev.proxychain.internal.digest.Ha1Kind;
import dev.proxychain.internal.digest.Ha1Set;
import dev.proxychain.internal.digest.Lease;
import dev.proxychain.internal.digest.LeaseStates;
import dev.proxychain.testing.Program;
import dev.proxychain.testing.Programs;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The whole flow at the most verbose log level. */
class SecretsIT {
  private static final List<String> USERS = List.of("alice", "bob");

  @TempDir Path folder;

  @Test
  void logsErrorsAndMetricsHoldNoSecret() throws Exception {
    try (var programs = new Programs(folder)) {
      var installation =
          new Installation(programs, "-Dorg.slf4j.simpleLogger.defaultLogLevel=trace");
      Program generation = installation.admin("user add carol --generate-key");
      String key = generation.exits(0).await("\\p{XDigit}{32,}").group();
      installation.admin("backup edge --out edge.backup").done();
      Program proxy =
          installation.proxy(
              programs, "--listen udp://127.0.0.1:0 --backup edge.backup --metrics 127.0.0.1:0");
      String through = PackagedJarsIT.through(proxy);
      Program carol =
          installation.userAgent(programs, "answer --key-stdin" + through, "carol", key);
      carol.await("^ready ");

      String byDigest = "call carol --duration 0 --auth digest" + through;
      installation.userAgent(programs, "register" + through, "alice", passwordOf("alice")).done();
      installation.userAgent(programs, byDigest, "bob", passwordOf("bob")).done();
      installation.userAgent(programs, byDigest, "bob", WRONG_PASSWORD).exits(1);
      installation.admin("user add bob --password-stdin").input(passwordOf("bob")).exits(1);
      List<String> texts =
          new ArrayList<>(List.of(metricsOf(proxy), metricsOf(installation.server())));
      List<byte[]> secrets = secretsOf(installation);
      secrets.add(HexFormat.of().parseHex(key));
      List.of(carol, proxy, installation.server()).forEach(running -> running.terminate().exits(0));

      assertThat(texts).allMatch(metrics -> metrics.contains("proxychain_"));
      assertThat(proxy.err()).contains(" DEBUG ");
      assertThat(installation.server().err()).contains(" DEBUG ");
      Pattern anySecret = inAnySpelling(secrets);
      assertThat(generation.out()).as("the key, shown this once").containsPattern(anySecret);
      for (Program program : programs.started()) {
        texts.add(program.equals(generation) ? program.err() : program.output());
      }
      assertThat(texts.stream().flatMap(String::lines).filter(anySecret.asPredicate())).isEmpty();
    }
  }

  static String metricsOf(Program program) throws IOException {
    String address = program.await("^ready .*? (?:metrics |http://)(\\S+)\\s").group(1);
    URI metrics = URI.create("http://" + address + "/metrics");
    try (InputStream in = metrics.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  private List<byte[]> secretsOf(Installation installation) throws Exception {
    Bundle bundle = Bundle.read(folder.resolve("edge.bundle"));
    List<byte[]> secrets = new ArrayList<>();
    secrets.addAll(List.of(bundle.key().getEncoded(), bundle.secret().toByteArray()));
    secrets.add(WRONG_PASSWORD.getBytes(UTF_8));
    secrets.add(
        HexFormat.of().parseHex(Files.readString(folder.resolve("home/master.key")).strip()));
    List<Lease> leases = new ArrayList<>(liveLeases(installation));
    try (var backup = BackupFile.open(folder.resolve("edge.backup"), bundle.secret())) {
      leases.add(backup.terms().lease());
    }
    for (String user : USERS) {
      AccountKey key = AccountKey.fromPassword(user, REALM, passwordOf(user));
      secrets.addAll(List.of(passwordOf(user).getBytes(UTF_8), key.toByteArray()));
      secrets.add(HexFormat.of().parseHex(new ChainKeys(key, user, REALM).helloKey().toHex()));
      Ha1Set ha1 = Ha1Set.fromPassword(user, REALM, passwordOf(user));
      Stream.of(Ha1Kind.values()).map(ha1::get).filter(Objects::nonNull).forEach(secrets::add);
      LeaseStates states = LeaseStates.compute(ha1, leases, Set.of(DigestHash.MD5));
      leases.forEach(lease -> secrets.add(states.state(lease, Ha1Kind.MD5)));
    }
    return secrets;
  }

  /** A second client with the proxy's bundle is offered the proxy's leases. */
  private List<Lease> liveLeases(Installation installation) throws Exception {
    int port = Integer.parseInt(installation.server().await("^ready \\S+:(\\d+) ").group(1));
    var builder = CredentialClient.builder().bundle(folder.resolve("edge.bundle"));
    try (CredentialClient client = builder.server("127.0.0.1", port).start()) {
      client.awaitReady(Program.PATIENCE);
      List<Lease> leases = ((CredentialSupply) client).cache().leases().all();
      assertThat(leases).isNotEmpty();
      return leases;
    }
  }

  private static Pattern inAnySpelling(List<byte[]> secrets) {
    List<String> spellings = new ArrayList<>();
    for (byte[] secret : secrets) {
      spellings.add(new String(secret, ISO_8859_1));
      spellings.add(HexFormat.of().formatHex(secret));
      spellings.add(Arrays.toString(secret));
      spellings.add(Base64.getEncoder().withoutPadding().encodeToString(secret));
      spellings.add(Base64.getUrlEncoder().withoutPadding().encodeToString(secret));
    }
    List<String> quoted = spellings.stream().map(Pattern::quote).toList();
    return Pattern.compile(String.join("|", quoted), Pattern.CASE_INSENSITIVE);
  }
}
