package dev.proxychain.server.internal.proxy;

import dev.proxychain.client.internal.bundle.Bundle;
import dev.proxychain.client.internal.bundle.ProxySecret;
import dev.proxychain.internal.bytes.Fields;
import dev.proxychain.runtime.Failure;
import dev.proxychain.runtime.file.FileErrors;
import dev.proxychain.runtime.file.OwnerOnly;
import dev.proxychain.server.internal.account.MasterKey;
import dev.proxychain.server.internal.change.Change;
import dev.proxychain.server.internal.change.ChangeLog;
import dev.proxychain.server.internal.change.Edit;
import dev.proxychain.server.internal.database.Database;
import dev.proxychain.server.internal.database.Sql;
import dev.proxychain.server.internal.pki.Authority;
import dev.proxychain.server.internal.pki.Certificates;
import dev.proxychain.server.internal.pki.KeyedCertificate;
import java.io.IOException;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The proxies and their certificates. Thread-safe, and every method blocks. */
public final class Proxies {
  /** What the holder of a certificate may fetch. */
  public enum Standing {
    ALL_USERS,
    HOME_USERS,
    REVOKED,
    /** The database has no record of it, as after a restore from before it was issued. */
    UNKNOWN
  }

  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,63}");
  private static final String SELECT =
      "SELECT name, generation, home_only, revoked, (SELECT MAX(expiry) FROM pc_proxy_certificates c"
          + " WHERE c.proxy = p.name AND c.generation = p.generation) FROM pc_proxies p";

  private final String realm;
  private final Database database;
  private final ChangeLog changes;
  private final Authority authority;
  private final MasterKey key;

  public Proxies(
      String realm, Database database, ChangeLog changes, Authority authority, MasterKey key) {
    this.realm = realm;
    this.database = database;
    this.changes = changes;
    this.authority = authority;
    this.key = key;
  }

  public static String requireName(String name) {
    if (!NAME.matcher(name).matches()) {
      throw new Failure(
          "A proxy's id has up to 64 letters, digits, dots, dashes and underscores, such as edge-1.");
    }
    return name;
  }

  /** Adds a proxy that is new or revoked, and writes its bundle. */
  public void add(String name, boolean homeOnly, Duration lifetime, Path bundle)
      throws IOException {
    requireName(name);
    OwnerOnly.requireNew(bundle);
    KeyedCertificate issued = authority.issueToProxy(name, lifetime);
    changes.edit(
        edit -> {
          Optional<ProxyRecord> earlier = lock(edit.sql(), name);
          if (earlier.isPresent() && !earlier.get().revoked()) {
            throw new Failure("The proxy " + name + " exists. Use 'proxy renew' for a new bundle.");
          }
          edit.sql()
              .update(
                  earlier.isPresent()
                      ? "UPDATE pc_proxies SET generation = ?, home_only = ?, revoked = FALSE"
                          + " WHERE name = ?"
                      : "INSERT INTO pc_proxies (generation, home_only, name, revoked, last_lease)"
                          + " VALUES (?, ?, ?, FALSE, 0)",
                  edit.revision(),
                  homeOnly,
                  name);
          register(edit, name, edit.revision(), issued);
          edit.audit("proxy add", name);
        });
    writeBundle(requireActive(name), issued, bundle);
  }

  /** Writes a bundle with a new certificate. The earlier ones count until they expire. */
  public void renew(String name, Duration lifetime, Path bundle) throws IOException {
    OwnerOnly.requireWritable(bundle);
    Bundle.requireReplaceable(bundle);
    ProxyRecord proxy = requireActive(name);
    KeyedCertificate issued = authority.issueToProxy(name, lifetime);
    changes.edit(
        edit -> {
          register(edit, name, proxy.generation(), issued);
          edit.audit("proxy renew", name);
        });
    writeBundle(proxy, issued, bundle);
  }

  private static void register(Edit edit, String name, long generation, KeyedCertificate issued) {
    edit.sql()
        .update(
            "INSERT INTO pc_proxy_certificates (serial_number, proxy, generation, expiry)"
                + " VALUES (?, ?, ?, ?)",
            Certificates.serial(issued.certificate()),
            name,
            generation,
            Certificates.expiry(issued.certificate()).getEpochSecond());
  }

  // After the commit, since a running proxy picks the file up at once.
  private void writeBundle(ProxyRecord proxy, KeyedCertificate issued, Path file) {
    try {
      new Bundle(
              realm,
              issued.key(),
              issued.certificate(),
              authority.own().certificate(),
              secretOf(proxy))
          .write(file);
    } catch (IOException e) {
      throw new Failure(
          "Could not write the bundle: %s. Fix that, then run 'proxy renew %s'."
              .formatted(FileErrors.describe(e), proxy.name()),
          e);
    }
  }

  /** Returns the secret in the proxy's bundles. It is derived, so the database holds no copy. */
  public ProxySecret secretOf(ProxyRecord proxy) {
    return new ProxySecret(
        key.derive(Fields.of("proxy secret").text(proxy.name()).number(proxy.generation())));
  }

  /** Ends the proxy's certificates, leases and connections. */
  public void revoke(String name) {
    changes.edit(
        edit -> {
          if (lock(edit.sql(), name).isEmpty()) {
            throw unknown(name);
          }
          edit.sql().update("UPDATE pc_proxies SET revoked = TRUE WHERE name = ?", name);
          edit.sql().update("DELETE FROM pc_leases WHERE proxy = ?", name);
          edit.announce(Change.Kind.PROXY, name);
          edit.audit("proxy revoke", name);
        });
  }

  /** Restricts the proxy to its home users, or lifts that. Either way it drops what it holds. */
  public void setHomeOnly(String name, boolean homeOnly) {
    changes.edit(
        edit -> {
          if (lock(edit.sql(), name).orElseThrow(() -> unknown(name)).homeOnly() != homeOnly) {
            edit.sql().update("UPDATE pc_proxies SET home_only = ? WHERE name = ?", homeOnly, name);
            edit.announce(Change.Kind.PROXY, name);
            edit.audit(homeOnly ? "proxy restrict" : "proxy unrestrict", name);
          }
        });
  }

  public Standing standingOf(X509Certificate certificate) {
    return database
        .read(
            sql ->
                sql.first(
                    "SELECT p.revoked OR p.generation <> c.generation, p.home_only"
                        + " FROM pc_proxy_certificates c JOIN pc_proxies p ON p.name = c.proxy"
                        + " WHERE c.serial_number = ? AND c.proxy = ?",
                    Proxies::standing,
                    Certificates.serial(certificate),
                    Bundle.nameIn(certificate)))
        .orElse(Standing.UNKNOWN);
  }

  private static Standing standing(ResultSet row) throws SQLException {
    if (row.getBoolean(1)) {
      return Standing.REVOKED;
    }
    return row.getBoolean(2) ? Standing.HOME_USERS : Standing.ALL_USERS;
  }

  public List<ProxyRecord> list() {
    return database.read(sql -> sql.list(SELECT + " ORDER BY name", Proxies::read));
  }

  public Optional<ProxyRecord> find(String name) {
    return database.read(sql -> find(sql, name));
  }

  public ProxyRecord requireActive(String name) {
    ProxyRecord proxy = find(name).orElseThrow(() -> unknown(name));
    if (proxy.revoked()) {
      throw new Failure("The proxy " + name + " is revoked. Use 'proxy add' to admit it again.");
    }
    return proxy;
  }

  private static Optional<ProxyRecord> lock(Sql sql, String name) {
    sql.number("SELECT generation FROM pc_proxies WHERE name = ? FOR UPDATE", name);
    return find(sql, name);
  }

  private static Optional<ProxyRecord> find(Sql sql, String name) {
    return sql.first(SELECT + " WHERE name = ?", Proxies::read, name);
  }

  private static ProxyRecord read(ResultSet row) throws SQLException {
    return new ProxyRecord(
        row.getString(1),
        row.getLong(2),
        row.getBoolean(3),
        row.getBoolean(4),
        Instant.ofEpochSecond(row.getLong(5)));
  }

  private static Failure unknown(String name) {
    return new Failure("There is no proxy " + name + ". See 'proxy list', or use 'proxy add'.");
  }
}
