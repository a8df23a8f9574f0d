package dev.proxychain.server.internal.migration;

import dev.proxychain.internal.digest.Ha1Kind;
import dev.proxychain.internal.digest.Ha1Set;
import dev.proxychain.internal.directory.Profile;
import dev.proxychain.internal.log.Causes;
import dev.proxychain.internal.sip.AccountIds;
import dev.proxychain.internal.sip.Realm;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.server.internal.account.Secrets;
import dev.proxychain.server.internal.account.User;
import dev.proxychain.server.internal.change.Refusal;
import java.text.Normalizer;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Turns an imported row into an account. */
final class RowInterpreter {
  /** Something that an operator should know of a row that can be imported. */
  enum Doubt {
    STALE_HASH(
        "a hash that is not that of the password. The password is used; --ignore-passwords uses"
            + " the hashes"),
    DOMAIN_SPELLING(
        "only hashes, and a domain spelled unlike the realm. They work only if they were made with"
            + " the realm's spelling"),
    LOOK_ALIKE(
        "a username or password with look-alike characters, such as wide digits or an accent apart"
            + " from its letter. They are kept, so the phone must send the same ones"),
    UPPER_CASE(
        "a capital letter in its username. Kamailio ignores case, and Proxychain does not: phones"
            + " and callers must spell it so"),
    UNNAMED_REALM(
        "only md5_cred, and no realm. Asterisk's default is \"asterisk\", and the hash works only if"
            + " it was made with the realm that it is imported into"),
    NO_MD5("neither a password nor ha1, so Proxychain is not allowed");

    final String text;

    Doubt(String text) {
      this.text = text;
    }
  }

  private static final List<Column> COLUMNS = List.of(Column.values());

  // A semicolon may also start a parameter of a URI.
  private static final Pattern BETWEEN_ALIASES =
      Pattern.compile("[,;|]?[\\s\\h]+|[,|]|;(?=(?i:sips?:|tel:|\\+)|$)");
  private static final Pattern GLOBAL_NUMBER = Pattern.compile("\\+\\d+");

  private static final Set<String> SIP_DRIVERS = Set.of("", "sip", "pjsip");
  private static final Set<String> YES = Set.of("1", "yes", "y", "true", "t", "on");
  private static final Set<String> NO = Set.of("0", "no", "n", "false", "f", "off");

  private final ImportOptions options;

  RowInterpreter(ImportOptions options) {
    this.options = options;
  }

  /** FreePBX also lists extensions that have no SIP phone. */
  static boolean isSip(Row row) {
    return SIP_DRIVERS.contains(row.get(Column.TECH).toLowerCase(Locale.ROOT));
  }

  User account(Row row, Realm realm, Consumer<Doubt> doubts) throws BadRow {
    String name = row.intact(Column.USERNAME);
    if (name.isEmpty()) {
      throw new BadRow("The username is empty. Fill it in, or remove the row.");
    }
    if (!realm.accountOf(name).equals(name)) {
      throw new BadRow("A username does not include the realm. Leave out @" + realm.name() + ".");
    }
    User user;
    try {
      user =
          new User(
              name,
              realm.isDefault() ? AccountIds.DEFAULT_REALM : realm.name(),
              secrets(row, realm, doubts),
              Profile.PLAIN,
              options.homeProxies(),
              isEnabled(row));
    } catch (Refusal e) {
      throw new BadRow(Causes.describe(e));
    }
    // Digest hashes the bytes, so normalising them would lock out a phone that works today.
    if (!Normalizer.isNormalized(name + ":" + passwordOf(row), Normalizer.Form.NFKC)) {
      doubts.accept(Doubt.LOOK_ALIKE);
    }
    // Such a row is from 3CX, which makes names up and calls its users by number.
    if (!row.has(Column.NUMBER) && !name.equals(name.toLowerCase(Locale.ROOT))) {
      doubts.accept(Doubt.UPPER_CASE);
    }
    String number = row.intact(Column.NUMBER);
    String aliases =
        number.isEmpty() || number.equals(name)
            ? row.intact(Column.ALIASES)
            : "sip:" + SipUri.escapeUser(number) + "@" + realm.name();
    return aliases.isEmpty() ? user : withAliases(user, aliases);
  }

  private static boolean isEnabled(Row row) throws BadRow {
    return !flag(row, Column.DISABLED, false) && flag(row, Column.ENABLED, true);
  }

  private static boolean flag(Row row, Column column, boolean ifEmpty) throws BadRow {
    String value = row.intact(column).toLowerCase(Locale.ROOT);
    if (!value.isEmpty() && !YES.contains(value) && !NO.contains(value)) {
      throw new BadRow("The column " + column + " takes 1 or 0, yes or no, or true or false.");
    }
    return value.isEmpty() ? ifEmpty : YES.contains(value);
  }

  private Secrets secrets(Row row, Realm realm, Consumer<Doubt> doubts) throws BadRow {
    String password = passwordOf(row);
    if (password.isEmpty() && authTypeOf(row).equals("userpass") && !options.ignorePasswords()) {
      throw new BadRow(
          "The auth_type is userpass, and there is no password. Fill it in, or remove the row.");
    }
    if (password.isEmpty()) {
      return fromHashes(row, realm, doubts);
    }
    if (password.chars().anyMatch(Character::isISOControl)) {
      throw new BadRow(
          "The password has a line break or a control character. Look for a stray quote.");
    }
    Secrets secrets = Secrets.fromPassword(row.get(Column.USERNAME), realm.name(), password);
    if (COLUMNS.stream().anyMatch(column -> contradicts(column, row.get(column), secrets))) {
      doubts.accept(Doubt.STALE_HASH);
    }
    return secrets;
  }

  private String passwordOf(Row row) throws BadRow {
    return options.ignorePasswords() || authTypeOf(row).equals("md5")
        ? ""
        : row.intact(Column.PASSWORD);
  }

  /** Asterisk reads only the secret that this names, and the other may be an old one. */
  private static String authTypeOf(Row row) throws BadRow {
    String type = row.intact(Column.AUTH_TYPE).toLowerCase(Locale.ROOT);
    if (!List.of("", "userpass", "md5", "digest").contains(type)) {
      throw new BadRow("The auth_type is not userpass, md5 or digest. Remove the row.");
    }
    return type;
  }

  private static boolean contradicts(Column column, String cell, Secrets secrets) {
    byte[] ha1 = column.kind == null || cell.isEmpty() ? null : secrets.ha1().get(column.kind);
    return ha1 != null && !HexFormat.of().formatHex(ha1).equalsIgnoreCase(cell);
  }

  private Secrets fromHashes(Row row, Realm realm, Consumer<Doubt> doubts) throws BadRow {
    Ha1Set hashes = Ha1Set.EMPTY;
    for (Column column : COLUMNS) {
      Ha1Kind kind = column.kind;
      if (kind != null && !row.intact(column).isEmpty()) {
        try {
          hashes = hashes.with(kind, kind.hash().parseHa1(row.get(column)));
        } catch (IllegalArgumentException e) {
          throw new BadRow("The " + column + " is not a hash. " + e.getMessage() + ".");
        }
      }
    }
    if (hashes.isEmpty()) {
      throw new BadRow(
          "The row has no %shash. Fill one in, or remove the row."
              .formatted(options.ignorePasswords() ? "" : "password and no "));
    }
    String domain = row.realm().isEmpty() ? row.get(Column.DOMAIN) : row.realm();
    if (domain.isEmpty() && !row.get(Column.MD5_CRED).isEmpty()) {
      doubts.accept(Doubt.UNNAMED_REALM);
    }
    if (!domain.isEmpty() && !domain.equals(realm.name())) {
      doubts.accept(Doubt.DOMAIN_SPELLING);
    }
    if (hashes.get(Ha1Kind.MD5) == null) {
      doubts.accept(Doubt.NO_MD5);
    }
    return Secrets.fromHa1(hashes);
  }

  private static User withAliases(User user, String cell) throws BadRow {
    try {
      return user.withAliases(
          BETWEEN_ALIASES
              .splitAsStream(cell)
              .filter(alias -> !alias.isEmpty())
              .map(alias -> GLOBAL_NUMBER.matcher(alias).matches() ? "tel:" + alias : alias)
              .toList());
    } catch (Refusal quotesTheCell) {
      throw new BadRow(
          "The aliases must be up to %d URIs, such as tel:+15550100 sip:sales@example.com."
              .formatted(User.MAX_ALIASES));
    }
  }
}
