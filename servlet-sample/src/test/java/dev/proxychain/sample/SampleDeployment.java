package dev.proxychain.sample;

import dev.proxychain.Scheme;
import dev.proxychain.server.EmbeddedServer;
import dev.proxychain.testing.conformance.Caller;
import dev.proxychain.testing.conformance.UdpPeer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.catalina.LifecycleException;

/** The packaged WAR in the container, with the real credential server and a raw peer as the PBX. */
final class SampleDeployment implements AutoCloseable {
  static final String PASSWORD = "secret";

  /** Hides the tests' copies of the WAR's libraries, so that the WAR must be complete. */
  private static final class ContainerOnly extends ClassLoader {
    ContainerOnly() {
      super(Container.class.getClassLoader());
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      if (Stream.of("dev.proxychain.", "io.", "com.github.", "org.bouncycastle.", "org.slf4j.")
          .anyMatch(name::startsWith)) {
        throw new ClassNotFoundException(name);
      }
      return super.loadClass(name, resolve);
    }
  }

  final Path application = Container.newFolder();
  final EmbeddedServer server =
      EmbeddedServer.create(Container.newFolder().resolve("home"), "example.com");
  final UdpPeer phone = new UdpPeer();
  final UdpPeer pbx = new UdpPeer();
  final Container container = new Container(true);

  private final Map<String, String> settings;

  SampleDeployment() throws Exception {
    // Before any connection: a new account's change notice would revoke its first credential.
    Stream.of("alice", "carol", "dave").forEach(user -> server.addUser(user, PASSWORD));
    Path bundle = server.addProxy("edge");
    InetSocketAddress address = server.start();
    settings =
        Map.of(
            "proxychain.bundle",
            bundle.toString(),
            "proxychain.server",
            "127.0.0.1:" + address.getPort(),
            "proxychain.domains",
            "127.0.0.1",
            "upstream",
            "sip:" + pbx.hostPort());
    pbx.onMessage(
        message -> {
          if (message.status() == 0 && !message.isRequest("ACK")) {
            pbx.respond(message, 200);
          }
        });
  }

  /** Returns the init parameters that every deployment needs. */
  Map<String, String> settings() {
    return settings;
  }

  /** Deploys the WAR as it is, with the system properties that its sip.xml refers to. */
  void deployWar() throws IOException {
    try (var war = new ZipFile("target/proxychain-sample.war")) {
      for (ZipEntry entry : Collections.list(war.entries())) {
        Path target = application.resolve(entry.getName());
        if (!entry.isDirectory()) {
          Files.createDirectories(target.getParent());
          Files.copy(war.getInputStream(entry), target);
        }
      }
    }
    settings.forEach(
        (name, value) -> System.setProperty("sample." + name.replace("proxychain.", ""), value));
    container.deploy(application, new ContainerOnly());
  }

  Caller caller(String username, Scheme scheme) {
    return new Caller(phone, container.address(), username, PASSWORD, scheme);
  }

  /** Waits until the servlet has its first lease from the server, and so can challenge. */
  void awaitConnected() {
    ContainerCase.eventually(
        () -> phone.exchange(phone.request("OPTIONS", "a"), container.address()).status() == 407);
  }

  @Override
  public void close() throws LifecycleException {
    try (phone;
        pbx;
        server) {
      container.close();
    }
  }
}
