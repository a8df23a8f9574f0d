package dev.proxychain.server.testing;

import dev.proxychain.client.internal.wire.Wire;
import dev.proxychain.server.internal.account.Accounts;
import dev.proxychain.server.internal.database.DatabaseAddress;
import dev.proxychain.server.internal.home.Home;
import dev.proxychain.server.internal.serve.CredentialServer;
import dev.proxychain.testing.ManualClock;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A test's own home, with the user alice at home on the proxy edge, and a clock to move. */
public abstract class HomeFixture {
  protected final ManualClock clock = new ManualClock(Instant.now());
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();

  @TempDir protected Path folder;
  protected TestServer server;
  protected Home home;
  protected Accounts accounts;
  protected Path edge;
  private CredentialServer serving;

  protected DatabaseAddress newDatabase() throws SQLException {
    return DatabaseAddress.embedded();
  }

  @BeforeEach
  final void deploy() throws IOException, SQLException {
    server = closeLater(TestServer.create(folder.resolve("home"), newDatabase(), clock));
    home = server.home();
    accounts = home.accounts();
    edge = server.addProxy("edge");
    server.addUser("alice", "edge");
  }

  @AfterEach
  final void closeAll() throws Exception {
    while (!opened.isEmpty()) {
      opened.pop().close();
    }
  }

  protected final <T extends AutoCloseable> T closeLater(T resource) {
    opened.push(resource);
    return resource;
  }

  /** Returns the server, which starts when it is first needed. */
  protected final CredentialServer serving() throws IOException {
    if (serving == null) {
      serving = server.start();
    }
    return serving;
  }

  protected final WireProxy connect(Path bundle) throws IOException, GeneralSecurityException {
    return closeLater(WireProxy.connect(serving().address(), bundle));
  }

  protected final WireProxy ready(Path bundle) throws IOException, GeneralSecurityException {
    return connect(bundle).catchUp(Wire.NO_CURSOR);
  }

  protected final void execute(String statement, Object... values) {
    home.database()
        .write(
            sql -> {
              sql.update(statement, values);
              return statement;
            });
  }

  protected static Stream<String> names(int count) {
    return IntStream.range(0, count).mapToObj(number -> "user" + number);
  }
}
