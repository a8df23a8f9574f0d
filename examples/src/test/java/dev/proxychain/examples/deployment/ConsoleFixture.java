package dev.proxychain.examples.deployment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.Scheme;
import dev.proxychain.runtime.HostPort;
import dev.proxychain.testing.Programs;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.Caller;
import dev.proxychain.testing.conformance.Dialogs;
import dev.proxychain.testing.conformance.UdpPeer;
import dev.proxychain.testing.conformance.WireMessage;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;

/**
 * An {@link Installation} on loopback with a running proxy, and the accounts and phones of a test.
 */
final class ConsoleFixture implements AutoCloseable {
  private final HttpClient http = HttpClient.newHttpClient();
  private final List<UdpPeer> peers = new ArrayList<>();
  private final Installation installation;
  private final String url;
  private final String token;
  private final InetSocketAddress proxy;

  /** A Digest phone. Each is at an address of its own, so that none is throttled for another. */
  record Phone(UdpPeer peer, Caller caller, InetSocketAddress proxy) {
    int register() {
      return caller.complete(caller.request("REGISTER")).status();
    }

    TextRequest invite(String callee) {
      return caller.request("INVITE").replace("sip:bob@", "sip:" + callee + "@");
    }

    /** Sends the INVITE, has the callee answer it, and acknowledges that. */
    void connect(TextRequest invite, Phone callee) {
      TextRequest sent = caller.answered(invite);
      peer.send(sent.text(), proxy);
      callee.peer.respond(callee.peer.take(message -> message.isCopyOf(sent)), 200);
      WireMessage ok = peer.finalResponse(sent, proxy);
      peer.send(Dialogs.fromCaller("ACK", Dialogs.sequenceOf(sent), sent, ok).text(), proxy);
      callee.peer.take(message -> message.isRequest("ACK"));
    }
  }

  ConsoleFixture(Programs programs) {
    installation = new Installation(programs);
    url = installation.server().await("^ready .* admin (\\S+)").group(1) + "/";
    token = newToken("desk");
    String address =
        installation
            .proxy(programs, "--listen udp://127.0.0.1:0")
            .await("^ready udp://(\\S+)")
            .group(1);
    proxy = HostPort.resolve(HostPort.parse(address));
  }

  Installation installation() {
    return installation;
  }

  /** Returns the console's address. */
  String url() {
    return url;
  }

  /** Returns a token that may do everything. */
  String token() {
    return token;
  }

  String newToken(String nameAndOptions) {
    return installation.admin("token add " + nameAndOptions).done().strip();
  }

  static String encode(String name) {
    return URLEncoder.encode(name, UTF_8).replace("+", "%20");
  }

  /** Sends a PUT to the API, with ' for " in its body. */
  void put(String path, String json) throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url + "v1/" + path))
            .header("Authorization", "Bearer " + token)
            .PUT(HttpRequest.BodyPublishers.ofString(json.replace('\'', '"')))
            .build();
    HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());
    assertThat(response.statusCode()).as(response.body()).isIn(200, 201);
  }

  /** Adds an account whose password is {@link Installation#passwordOf} its name. */
  void add(String name, String... members) throws IOException, InterruptedException {
    List<String> all = new ArrayList<>(List.of(members));
    all.add("'password': '" + Installation.passwordOf(encode(name)) + "'");
    put(
        "realms/" + Installation.REALM + "/users/" + encode(name),
        "{" + String.join(", ", all) + "}");
  }

  Phone phone(String name, String password) {
    var peer = new UdpPeer("127.0.0." + (peers.size() + 2));
    peers.add(peer);
    return new Phone(peer, new Caller(peer, proxy, name, password, Scheme.DIGEST), proxy);
  }

  /** Adds an account, and returns its registered phone. */
  Phone registered(String name, String... members) throws IOException, InterruptedException {
    add(name, members);
    Phone phone = phone(name, Installation.passwordOf(name));
    assertThat(phone.register()).isEqualTo(200);
    return phone;
  }

  @Override
  public void close() {
    peers.forEach(UdpPeer::close);
  }
}
