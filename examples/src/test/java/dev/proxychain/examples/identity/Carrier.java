package dev.proxychain.examples.identity;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import dev.proxychain.identity.internal.trust.TestAuthority;
import dev.proxychain.identity.internal.trust.TnAuthList;
import dev.proxychain.identity.testing.TestAdministrator;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A carrier with its CA and a stand-in STI-PA, published on loopback. Its folder has pa.pem,
 * ca.pem, chain.pem and key.pem.
 */
final class Carrier implements AutoCloseable {
  final Map<String, byte[]> published = new ConcurrentHashMap<>();
  final TestAuthority root = TestAuthority.root("STI-CA", Instant.now());
  final String site;
  final TestAdministrator administrator;
  final TestAuthority own;

  private final Path folder;
  private final HttpServer web;
  private final TestAuthority issuing = root.intermediate("Issuing", Instant.now());

  Carrier(Path folder) throws Exception {
    this.folder = folder;
    web = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    web.createContext(
        "/",
        exchange -> {
          byte[] file = published.get(exchange.getRequestURI().getPath());
          exchange.sendResponseHeaders(file == null ? 404 : 200, file == null ? -1 : file.length);
          exchange.getResponseBody().write(file == null ? new byte[0] : file);
          exchange.close();
        });
    web.start();
    site = "http://127.0.0.1:" + web.getAddress().getPort();
    administrator = new TestAdministrator(site, Clock.systemUTC());
    own = certify(Instant.now());
    administrator.signers().forEach((url, chain) -> published.put(url.getPath(), chain));
    published.put("/crl", administrator.crl());
    published.put("/ca-list", administrator.caList(1, root.chain()));
    published.put("/chain.pem", own.chainPem().getBytes(UTF_8));
    write("pa.pem", administrator.root.chainPem());
    write("ca.pem", root.chainPem());
    install(own);
  }

  TestAuthority certify(Instant from) {
    return issuing.issue(
        "carrier.example",
        TestAuthority.keyPair("P-256"),
        from,
        TestAuthority.numbers(new TnAuthList(List.of("1234"), List.of())),
        TestAuthority.revocationListAt(URI.create(site + "/crl")));
  }

  void install(TestAuthority certified) throws IOException {
    write("key.pem", certified.keyPem());
    write("chain.pem", certified.chainPem());
  }

  void write(String name, String text) throws IOException {
    Path draft = Files.writeString(folder.resolve(name + ".new"), text);
    Files.move(draft, folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
  }

  String signing() {
    return " --identity-key ~/key.pem --identity-cert ~/chain.pem --identity-cert-url %s/chain.pem "
        .formatted(site);
  }

  String verifying() {
    return " --identity-pa-trust ~/pa.pem --identity-ca-list %s/ca-list".formatted(site)
        + fetching();
  }

  static String fetching() {
    return " --identity-fetch-http --identity-fetch-from 127.0.0.1 --identity-fetch-timeout 4500 ";
  }

  @Override
  public void close() {
    web.stop(0);
  }
}
