package dev.proxychain.server.internal.migration;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.internal.directory.Profile;
import dev.proxychain.server.internal.account.Secrets;
import dev.proxychain.server.internal.account.User;
import dev.proxychain.server.testing.Outcome;
import dev.proxychain.server.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A real home with H2, and ways to import into it and to see what came of that. */
abstract class ImportFixture {
  static final String REALM = TestServer.REALM;

  @TempDir Path folder;
  TestServer server;

  @BeforeEach
  void createHome() throws IOException {
    server = TestServer.create(folder.resolve("home"), Clock.systemUTC());
  }

  @AfterEach
  void closeHome() {
    server.close();
  }

  Outcome importWith(String input, Stream<String> first, String... options) {
    return server.admin(
        input,
        Stream.of(Stream.of("user", "import"), first, Stream.of(options))
            .flatMap(part -> part)
            .toArray(String[]::new));
  }

  Outcome importBytes(byte[] content, String... options) throws IOException {
    Path file = Files.write(folder.resolve("users.csv"), content);
    return importWith("", Stream.of(file.toString()), options);
  }

  Outcome importText(String text, String... options) throws IOException {
    return importBytes(text.getBytes(UTF_8), options);
  }

  List<User> stored() {
    List<User> users = new ArrayList<>();
    server.home().accounts().scan(null, page -> page.forEach(row -> users.add(row.user())));
    return users;
  }

  static User disabled(User user) {
    return new User(
        user.name(), user.realm(), user.secrets(), user.profile(), user.homeProxies(), false);
  }

  static User user(String name, String password) {
    return User.of(name, Secrets.fromPassword(name, REALM, password));
  }

  static User user(String realm, String name, String password) {
    return new User(
        name, realm, Secrets.fromPassword(name, realm, password), Profile.PLAIN, List.of(), true);
  }

  static String ha1(String algorithm, String name, String password) throws Exception {
    return hash(algorithm, name + ":" + REALM + ":" + password);
  }

  static String hash(String algorithm, String text) throws Exception {
    byte[] input = text.getBytes(UTF_8);
    return HexFormat.of().formatHex(MessageDigest.getInstance(algorithm).digest(input));
  }
}
