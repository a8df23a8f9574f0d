package dev.proxychain.server.internal.database;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Properties;
import java.util.logging.Logger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Connects to the first host of a PostgreSQL or MariaDB URL that answers, and sets the time-outs.
 *
 * <p>The drivers are given one host at a time. PostgreSQL's has one {@code connectTimeout} for all
 * of them, so a silent host leaves a millisecond for the next, and both would wait for that host
 * again on every connection.
 */
final class Hosts implements DataSource {
  private static final Pattern URL = Pattern.compile("(jdbc:[a-z]+://)([^/?]+)(.*)");
  private static final Pattern DRIVER_CHOOSES =
      Pattern.compile("[?&](targetServerType|loadBalanceHosts)=");
  private static final Duration TRIED_LAST_FOR = Duration.ofSeconds(30);
  private static final int STATEMENT_SECONDS = 10;
  // Above the statement time-out, so that a server which still answers ends the statement first.
  private static final int SILENCE_MILLIS = 11_000;

  private final Dialect dialect;
  private final Role role;
  private final List<String> urls;
  private final Properties settings = new Properties();
  private final Cache<String, Boolean> silent =
      Caffeine.newBuilder().expireAfterWrite(TRIED_LAST_FOR).build();

  Hosts(DatabaseAddress address, Role role) {
    this.dialect = Dialect.of(address.url());
    this.role = role;
    this.urls = split(address.url());
    settings.putAll(dialect.driverDefaults());
    if (!address.user().isEmpty()) {
      settings.setProperty("user", address.user());
    }
    if (!address.password().isEmpty()) {
      settings.setProperty("password", address.password());
    }
    if (dialect == Dialect.MARIADB && role == Role.SERVER) {
      // As a setting, since in a failover mode the driver reconnects by itself.
      settings.setProperty("initSql", "SET SESSION max_statement_time = " + STATEMENT_SECONDS);
    }
  }

  private static List<String> split(String url) {
    Matcher parts = URL.matcher(url);
    if (!parts.matches() || DRIVER_CHOOSES.matcher(url).find()) {
      return List.of(url);
    }
    return Arrays.stream(parts.group(2).split(",", -1))
        .map(host -> parts.group(1) + host + parts.group(3))
        .toList();
  }

  @Override
  public Connection getConnection() throws SQLException {
    SQLException telling = null;
    for (String url : inOrder()) {
      try {
        return connect(url);
      } catch (SQLException e) {
        var failure = new DatabaseFailure(e);
        if (failure.isSilence()) {
          silent.put(url, true);
        }
        // A wrong password at one host says more than that another is down.
        if (telling == null || !failure.isUnreachable()) {
          telling = e;
        }
      }
    }
    throw requireNonNull(telling);
  }

  private List<String> inOrder() {
    var last = List.copyOf(silent.asMap().keySet());
    return urls.stream().sorted(Comparator.comparing(last::contains)).toList();
  }

  private Connection connect(String url) throws SQLException {
    Connection connection = DriverManager.getConnection(url, (Properties) settings.clone());
    try (Statement statement = connection.createStatement()) {
      if (role == Role.SERVER) {
        if (dialect == Dialect.POSTGRESQL) {
          statement.execute("SET statement_timeout = '" + STATEMENT_SECONDS + "s'");
        }
        connection.setNetworkTimeout(Runnable::run, SILENCE_MILLIS);
      } else if (!url.contains("socketTimeout=")) {
        connection.setNetworkTimeout(Runnable::run, 0);
      }
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  @Override
  public Connection getConnection(String user, String password) throws SQLException {
    throw new SQLFeatureNotSupportedException();
  }

  @Override
  public @Nullable PrintWriter getLogWriter() {
    return null;
  }

  @Override
  public void setLogWriter(PrintWriter out) {}

  @Override
  public void setLoginTimeout(int seconds) {}

  @Override
  public int getLoginTimeout() {
    return 0;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw new SQLFeatureNotSupportedException();
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    throw new SQLFeatureNotSupportedException();
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return false;
  }
}
