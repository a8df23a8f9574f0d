package dev.proxychain.server.internal.proxy;

import dev.proxychain.client.internal.bundle.Bundle;
import dev.proxychain.client.internal.bundle.ProxySecret;
import dev.proxychain.internal.bytes.Fields;
import dev.proxychain.server.internal.account.MasterKey;
import dev.proxychain.server.internal.change.Change;
import dev.proxychain.server.internal.change.Edit;
import dev.proxychain.server.internal.change.Refusal;
import dev.proxychain.server.internal.database.Database;
import dev.proxychain.server.internal.database.Sql;
import dev.proxychain.server.internal.pki.Authority;
import dev.proxychain.server.internal.pki.Certificates;
import dev.proxychain.server.internal.pki.KeyedCertificate;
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
  /** Whether a certificate counts. */
  public enum CertificateStatus {
    VALID,
    REVOKED,
    /** The database has no record of it, as after a restore from before it was issued. */
    UNKNOWN
  }

  public static final String NAME_RULE =
      "A proxy's id has up to 64 letters, digits, dots, dashes and underscores, such as edge-1.";

  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,63}");
  private static final String SELECT =
      "SELECT name, generation, home_only, revoked, (SELECT MAX(expiry) FROM pc_proxy_certificates c"
          + " WHERE c.proxy = p.name AND c.generation = p.generation), realms FROM pc_proxies p";

  private final String realm;
  private final Database database;

  private final Authority authority;
  private final MasterKey key;

  public Proxies(String realm, Database database, Authority authority, MasterKey key) {
    this.realm = realm;
    this.database = database;

    this.authority = authority;
    this.key = key;
  }

  public static boolean isName(String name) {
    return NAME.matcher(name).matches();
  }

  public static String requireName(String name) {
    if (!isName(name)) {
      throw Refusal.invalid("proxy", NAME_RULE);
    }
    return name;
  }

  /** Adds a proxy that is new or revoked, and returns its bundle. */
  public Bundle add(Edit edit, String name, Restriction restriction, Duration lifetime) {
    Optional<ProxyRecord> earlier = lock(edit.sql(), name);
    if (earlier.isPresent() && !earlier.get().revoked()) {
      throw Refusal.conflict("proxy", "The proxy " + name + " exists.");
    }
    edit.sql()
        .update(
            earlier.isPresent()
                ? "UPDATE pc_proxies SET generation = ?, home_only = ?, realms = ?, revoked = FALSE WHERE name = ?"
                : "INSERT INTO pc_proxies (generation, home_only, realms, name, revoked, last_lease)"
                    + " VALUES (?, ?, ?, ?, FALSE, 0)",
            edit.revision(),
            restriction.homeOnly(),
            String.join("\n", restriction.realms()),
            name);
    return renew(edit, name, lifetime);
  }

  /** Returns a bundle with a new certificate. The earlier ones count until they expire. */
  public Bundle renew(Edit edit, String name, Duration lifetime) {
    ProxyRecord proxy = active(lock(edit, name));
    KeyedCertificate issued = authority.issueToProxy(name, lifetime);
    register(edit, name, proxy.generation(), issued);
    return new Bundle(
        realm, issued.key(), issued.certificate(), authority.own().certificate(), secretOf(proxy));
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

  /** Returns the secret in the proxy's bundles. It is derived, so the database holds no copy. */
  public ProxySecret secretOf(ProxyRecord proxy) {
    return new ProxySecret(
        key.derive(Fields.of("proxy secret").text(proxy.name()).number(proxy.generation())));
  }

  /** Ends the proxy's certificates, leases and connections. */
  public void revoke(Edit edit, String name) {
    lock(edit, name);
    edit.sql().update("UPDATE pc_proxies SET revoked = TRUE WHERE name = ?", name);
    edit.sql().update("DELETE FROM pc_leases WHERE proxy = ?", name);
    edit.announce(Change.Kind.PROXY, name);
  }

  /** Changes what a locked proxy may fetch. It drops what it holds. */
  public void restrict(Edit edit, String name, Restriction restriction) {
    edit.sql()
        .update(
            "UPDATE pc_proxies SET home_only = ?, realms = ? WHERE name = ?",
            restriction.homeOnly(),
            String.join("\n", restriction.realms()),
            name);
    edit.announce(Change.Kind.PROXY, name);
  }

  public Scope scopeOf(ProxyRecord proxy) {
    return new Scope(proxy, realm);
  }

  public CertificateStatus statusOf(X509Certificate certificate) {
    return database
        .read(
            sql ->
                sql.first(
                    "SELECT p.revoked OR p.generation <> c.generation"
                        + " FROM pc_proxy_certificates c JOIN pc_proxies p ON p.name = c.proxy"
                        + " WHERE c.serial_number = ? AND c.proxy = ?",
                    row -> row.getBoolean(1) ? CertificateStatus.REVOKED : CertificateStatus.VALID,
                    Certificates.serial(certificate),
                    Bundle.nameIn(certificate)))
        .orElse(CertificateStatus.UNKNOWN);
  }

  public List<ProxyRecord> list() {
    return database.read(sql -> sql.list(SELECT + " ORDER BY name", Proxies::read));
  }

  /** Returns the next proxies by name that have the text in theirs. */
  public List<ProxyRecord> search(String text, String afterName, int limit) {
    return database.read(
        sql ->
            sql.list(
                SELECT + " WHERE name > ? AND name" + Sql.LIKE + " ORDER BY name LIMIT ?",
                Proxies::read,
                afterName,
                Sql.containing(text),
                limit));
  }

  public Optional<ProxyRecord> find(String name) {
    return database.read(sql -> find(sql, name));
  }

  /** Checks a home proxy. One that is not added yet may be a typing mistake, or come later. */
  public Optional<String> warningIfAbsent(Sql sql, String name) {
    return sql.number("SELECT COUNT(*) FROM pc_proxies WHERE name = ?", requireName(name)) > 0
        ? Optional.empty()
        : Optional.of("There is no proxy " + name + " yet. Check the id, or add that proxy.");
  }

  public ProxyRecord require(String name) {
    return find(name).orElseThrow(() -> unknown(name));
  }

  public ProxyRecord requireActive(String name) {
    return active(require(name));
  }

  private static ProxyRecord active(ProxyRecord proxy) {
    if (proxy.revoked()) {
      throw Refusal.conflict("revoked", "The proxy " + proxy.name() + " is revoked.");
    }
    return proxy;
  }

  /** Returns the proxy, and keeps others from changing it until the edit ends. */
  public ProxyRecord lock(Edit edit, String name) {
    return (isName(name) ? lock(edit.sql(), name) : Optional.<ProxyRecord>empty())
        .orElseThrow(() -> unknown(name));
  }

  private static Optional<ProxyRecord> lock(Sql sql, String name) {
    sql.number("SELECT generation FROM pc_proxies WHERE name = ? FOR UPDATE", name);
    return find(sql, name);
  }

  private static Optional<ProxyRecord> find(Sql sql, String name) {
    return isName(name)
        ? sql.first(SELECT + " WHERE name = ?", Proxies::read, name)
        : Optional.empty();
  }

  private static ProxyRecord read(ResultSet row) throws SQLException {
    return new ProxyRecord(
        row.getString(1),
        row.getLong(2),
        new Restriction(row.getBoolean(3), Sql.split(row.getString(6), "\n")),
        row.getBoolean(4),
        Instant.ofEpochSecond(row.getLong(5)));
  }

  private static Refusal unknown(String name) {
    return Refusal.notFound(
        "proxy", "There is no proxy " + (isName(name) ? name : "of that id") + ".");
  }
}
