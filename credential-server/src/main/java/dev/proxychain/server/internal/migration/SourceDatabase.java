package dev.proxychain.server.internal.migration;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.runtime.Failure;
import dev.proxychain.server.internal.database.DatabaseAddress;
import java.net.URLDecoder;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Connects to the database that an import reads. No driver ever sees a password in its URL. */
public final class SourceDatabase {
  private static final Pattern KNOWN = Pattern.compile("jdbc:(postgresql|mariadb|h2):.*");
  private static final Pattern USER_INFO = Pattern.compile("jdbc:[a-z:]+//[^?;]*@.*");
  private static final Pattern QUERY_PASSWORD = Pattern.compile("(?i)(?<=[?&])password=([^&]*)&?");
  private static final Pattern H2_PASSWORD = Pattern.compile("(?i);password=([^;]*)");

  private final String url;
  private final Properties settings = new Properties();
  private final boolean passwordInUrl;

  public SourceDatabase(DatabaseAddress address) {
    String given = address.url().replaceFirst("^jdbc:mysql:", "jdbc:mariadb:");
    if (!KNOWN.matcher(given).matches() || USER_INFO.matcher(given).matches()) {
      throw new Failure(
          "--from takes jdbc:postgresql://HOST/DATABASE, jdbc:mariadb://HOST/DATABASE (also for"
              + " MySQL) or jdbc:h2:PATH. Log in with --from-user and --from-password-stdin.");
    }
    boolean isH2 = given.startsWith("jdbc:h2:");
    Matcher password = (isH2 ? H2_PASSWORD : QUERY_PASSWORD).matcher(given);
    passwordInUrl = password.find();
    if (passwordInUrl) {
      // Of these drivers, only PostgreSQL's takes escapes.
      boolean escaped = given.startsWith("jdbc:postgresql:");
      settings.setProperty("password", escaped ? unescape(password.group(1)) : password.group(1));
    }
    url = password.replaceAll("");
    if (!address.user().isEmpty()) {
      settings.setProperty("user", address.user());
    }
    if (!address.password().isEmpty()) {
      settings.setProperty("password", address.password());
    }
    if (url.startsWith("jdbc:postgresql:")) {
      // Nothing else bounds the log-in. MariaDB's connectTimeout does, with 30 s.
      settings.setProperty("socketTimeout", "10");
    }
    if (isH2 && !url.toUpperCase(Locale.ROOT).contains("IFEXISTS")) {
      // Otherwise a mistyped path creates a database.
      settings.setProperty("IFEXISTS", "TRUE");
    }
  }

  private static String unescape(String password) {
    try {
      return URLDecoder.decode(password, UTF_8);
    } catch (IllegalArgumentException quotesThePassword) {
      throw new Failure("The URL's password is not URL-encoded. Use --from-password-stdin.");
    }
  }

  public boolean hasPasswordInUrl() {
    return passwordInUrl;
  }

  Connection connect() throws SQLException {
    return DriverManager.getConnection(url, settings);
  }

  /** Returns the URL without its settings. */
  @Override
  public String toString() {
    return url.replaceFirst("[?;&].*", "");
  }
}
