package dev.proxychain.examples.demo;

import dev.proxychain.Authenticator;
import dev.proxychain.client.CredentialClient;
import dev.proxychain.proxy.ProxyBuilder;
import dev.proxychain.proxy.SipProxy;
import dev.proxychain.server.EmbeddedServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;

/** The realm of Alice and Bob: a credential server and a proxy, joined by mutual TLS. */
final class Network {
  static final String REALM = "example.com";

  final EmbeddedServer server;
  final InetSocketAddress serverAddress;
  final SipProxy proxy;

  Network(Stage stage, ProxyBuilder settings) throws IOException, InterruptedException {
    server = stage.own(EmbeddedServer.create(stage.temporaryFolder().resolve("home"), REALM));
    server.addUser("alice", stage.password);
    server.addUser("bob", stage.password);
    Path bundle = server.addProxy("edge");
    serverAddress = server.start();
    CredentialClient client =
        stage.own(
            CredentialClient.builder()
                .bundle(bundle)
                .server(Stage.HOST, serverAddress.getPort())
                .timeout(Stage.PATIENCE)
                .start());
    proxy =
        stage.own(
            settings
                .listen("udp://" + Stage.HOST + ":0")
                .authentication(Authenticator.builder().credentials(client))
                .start());
    client.awaitReady(Stage.PATIENCE);
  }
}
