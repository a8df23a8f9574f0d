package dev.proxychain.server.internal.admin;

import dev.proxychain.server.internal.database.DatabaseAddress;
import dev.proxychain.server.internal.home.Schema1Test;
import dev.proxychain.server.internal.serve.RelayContract;
import dev.proxychain.server.testing.DatabaseServer;
import java.sql.SQLException;
import org.junit.jupiter.api.Nested;

/** Runs the tests of the admin service, and of the upgrade, on a database other than H2. */
abstract class SharedAdminContract {
  abstract DatabaseServer database();

  @Nested
  class OfRealms extends RealmAdminTest {
    @Override
    protected DatabaseAddress newDatabase() throws SQLException {
      return database().newDatabase();
    }
  }

  @Nested
  class OfNumbers extends NumberAdminTest {
    @Override
    protected DatabaseAddress newDatabase() throws SQLException {
      return database().newDatabase();
    }
  }

  @Nested
  class OfUsers extends UserAdminTest {
    @Override
    protected DatabaseAddress newDatabase() throws SQLException {
      return database().newDatabase();
    }
  }

  @Nested
  class OfSearch extends AccountSearchTest {
    @Override
    protected DatabaseAddress newDatabase() throws SQLException {
      return database().newDatabase();
    }
  }

  @Nested
  class OfRelay extends RelayContract {
    @Override
    protected DatabaseAddress newDatabase() throws SQLException {
      return database().newDatabase();
    }
  }

  @Nested
  class OfSchema1 extends Schema1Test {
    @Override
    protected DatabaseAddress newDatabase() throws SQLException {
      return database().newDatabase();
    }
  }
}
