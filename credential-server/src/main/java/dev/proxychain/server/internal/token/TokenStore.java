package dev.proxychain.server.internal.token;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.internal.bytes.Fields;
import dev.proxychain.server.internal.account.MasterKey;
import dev.proxychain.server.internal.change.Edit;
import dev.proxychain.server.internal.database.Database;
import dev.proxychain.server.internal.database.Sql;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/**
 * The tokens, of which the database has only hashes. Thread-safe.
 *
 * <p>A secret is a prefix, 256 random bits, and a check value that only the master key can make.
 * Nothing that random can be guessed, so one round of SHA-256 is hash enough.
 */
public final class TokenStore {
  private static final String PREFIX = "pcat_";
  private static final int RANDOM_BYTES = 32;
  private static final int CHECK_BYTES = 16;
  private static final int CHECK_START = PREFIX.length() + 2 * RANDOM_BYTES;
  private static final String SELECT =
      "SELECT name, realm, read_only, made_at FROM pc_tokens WHERE ";

  private final Database database;
  private final MasterKey key;
  private final SecureRandom random = new SecureRandom();

  public TokenStore(Database database, MasterKey key) {
    this.database = database;
    this.key = key;
  }

  /** Adds a token, and returns its secret. */
  public String insert(Edit edit, AdminToken token) {
    byte[] bytes = new byte[RANDOM_BYTES];
    random.nextBytes(bytes);
    String secret = withCheck(PREFIX + HexFormat.of().formatHex(bytes));
    edit.sql()
        .update(
            "INSERT INTO pc_tokens (name, token_hash, realm, read_only, made_at) VALUES (?, ?, ?, ?, ?)",
            token.name(),
            hashOf(secret),
            token.realm(),
            token.readOnly(),
            token.created().getEpochSecond());
    return secret;
  }

  /** Returns the hash of a secret that this deployment has made, revoked or not. Does not block. */
  public Optional<String> hashIfGenuine(String secret) {
    boolean genuine =
        secret.length() > CHECK_START
            && MessageDigest.isEqual(
                withCheck(secret.substring(0, CHECK_START)).getBytes(UTF_8),
                secret.getBytes(UTF_8));
    return genuine ? Optional.of(hashOf(secret)) : Optional.empty();
  }

  private String withCheck(String start) {
    return start
        + HexFormat.of()
            .formatHex(key.derive(Fields.of("token check").text(start)), 0, CHECK_BYTES);
  }

  private static String hashOf(String secret) {
    return HexFormat.of().formatHex(Fields.of("token").text(secret).sha256());
  }

  public Optional<AdminToken> findByHash(String hash) {
    return database.read(sql -> sql.first(SELECT + "token_hash = ?", TokenStore::read, hash));
  }

  /** Returns the token, and keeps others from changing it until the edit ends. */
  public Optional<AdminToken> lock(Edit edit, String name) {
    return edit.sql().first(SELECT + "name = ? FOR UPDATE", TokenStore::read, name);
  }

  public void delete(Edit edit, String name) {
    edit.sql().update("DELETE FROM pc_tokens WHERE name = ?", name);
  }

  /** Returns the next tokens by name that have the text in theirs. */
  public List<AdminToken> search(String text, String afterName, int limit) {
    return database.read(
        sql ->
            sql.list(
                SELECT + "name > ? AND name" + Sql.LIKE + " ORDER BY name LIMIT ?",
                TokenStore::read,
                afterName,
                Sql.containing(text),
                limit));
  }

  private static AdminToken read(ResultSet row) throws SQLException {
    return new AdminToken(
        row.getString(1),
        row.getString(2),
        row.getBoolean(3),
        Instant.ofEpochSecond(row.getLong(4)));
  }
}
