package com.example.embedded;

import dev.proxychain.Arrival;
import dev.proxychain.Authenticator;
import dev.proxychain.ClientAuthenticator;
import dev.proxychain.ClientExchange;
import dev.proxychain.Header;
import dev.proxychain.RequestView;
import dev.proxychain.Verdict;
import dev.proxychain.client.CredentialClient;
import dev.proxychain.identity.IdentityAlgorithm;
import dev.proxychain.identity.IdentityHeaders;
import dev.proxychain.identity.IdentitySigner;
import dev.proxychain.identity.IdentityVerifier;
import dev.proxychain.identity.Passport;
import dev.proxychain.identity.PemFiles;
import dev.proxychain.identity.SigningKey;
import dev.proxychain.identity.VerifiedIdentity;
import dev.proxychain.server.AccountChange;
import dev.proxychain.server.EmbeddedServer;
import dev.proxychain.server.Provisioning;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;

/** Uses every library that has dependencies, on whatever versions of those it is given. */
public final class Embedded {
  private static final String REALM = "example.com";
  private static final String REGISTER =
      """
      REGISTER sip:example.com SIP/2.0
      Via: SIP/2.0/UDP 127.0.0.1;branch=z9hG4bK%1$d
      From: <sip:alice@example.com>;tag=a
      To: <sip:alice@example.com>
      Call-ID: embedded
      CSeq: %1$d REGISTER
      %2$sContent-Length: 0

      """;

  private Embedded() {}

  /**
   * Takes a new folder, the home of a running server, a name to add there, a key and its
   * certificate.
   */
  public static void main(String[] args) throws Exception {
    // As in a Spring Boot application that has an H2 database of its own.
    DriverManager.getConnection("jdbc:h2:mem:").close();

    Path folder = Path.of(args[0]);
    try (var server = EmbeddedServer.open(folder, REALM)) {
      server.provisioning("app").addAccount(REALM, "alice", new AccountChange().password("old"));
      server.addProxy("app");
    }
    String login;
    try (var server = EmbeddedServer.open(folder, REALM)) {
      server.admin("new", "user", "passwd", "alice", "--password-stdin");
      login = logIn(server.bundle("app"), server.start());
    }
    try (var running = Provisioning.open(Path.of(args[1]), "app")) {
      running.addAccount(REALM, args[2], new AccountChange().password("secret"));
    }
    System.out.println(login + ", " + signAndVerify(Path.of(args[3]), Path.of(args[4])));
  }

  private static String logIn(Path bundle, InetSocketAddress server) throws Exception {
    try (var credentials =
        CredentialClient.builder().bundle(bundle).server("127.0.0.1", server.getPort()).start()) {
      var authenticator = Authenticator.builder().credentials(credentials).build();
      credentials.awaitReady(Duration.ofSeconds(60));
      ClientExchange alice =
          ClientAuthenticator.builder("alice", REALM).password("new").build().begin("proxy");
      var challenge = (Verdict.Challenge) send(1, alice, authenticator, server);
      alice.onChallenge(challenge.headers());
      return ((Verdict.Accepted) send(2, alice, authenticator, server)).user() + " logged in";
    }
  }

  private static Verdict send(
      int sequence, ClientExchange alice, Authenticator authenticator, InetSocketAddress source) {
    List<Header> credentials = alice.credentials(register(sequence, List.of()));
    return authenticator
        .authenticate(register(sequence, credentials), Arrival.from(source), Runnable::run)
        .join();
  }

  private static RequestView register(int sequence, List<Header> headers) {
    String lines =
        headers.stream().map(h -> h.name() + ": " + h.value() + "\n").collect(Collectors.joining());
    return RequestView.parse(REGISTER.formatted(sequence, lines).replace("\n", "\r\n"));
  }

  private static String signAndVerify(Path keyFile, Path certificateFile) throws Exception {
    var url = URI.create("https://127.0.0.1/pinned.pem");
    var key = SigningKey.of(IdentityAlgorithm.ES256, PemFiles.privateKey(keyFile), url);
    var certificate = PemFiles.certificates(certificateFile).get(0);
    try (var signer = IdentitySigner.builder(key).build();
        var verifier = IdentityVerifier.builder().pin(url, certificate).build()) {
      String caller = "sip:alice@example.com";
      List<String> callees = List.of("sip:bob@example.com");
      var signed = (IdentityHeaders) signer.sign(Passport.of(caller, callees)).join();
      var verdict = verifier.verify(caller, callees, List.of(signed.identity())).join();
      return verdict instanceof VerifiedIdentity ? "her call verified" : verdict.toString();
    }
  }
}
