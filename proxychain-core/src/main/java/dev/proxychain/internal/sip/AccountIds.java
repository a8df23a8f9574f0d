package dev.proxychain.internal.sip;

/**
 * An account's id is the one string that stands for its realm and its name: in the database, on the
 * wire, in caches, tokens and bindings. In the default realm it is the name alone. In any other,
 * the realm follows after a control character, which no name has.
 */
public final class AccountIds {
  /** Stands for the default realm, whose name is in no id. */
  public static final String DEFAULT_REALM = "";

  private static final char SEPARATOR = '\u001f';

  private AccountIds() {}

  /** Returns the id. A name from the network that imitates another realm's gets nobody's. */
  public static String of(String name, String realm) {
    String plain = name.replace(SEPARATOR, '\u001e');
    return realm.isEmpty() ? plain : plain + SEPARATOR + realm;
  }

  /** Returns an id that is no account's, and is revoked when a realm's settings change. */
  public static String ofSettings(String realm) {
    String id = SEPARATOR + realm;
    return fits(id) ? id : realm;
  }

  public static String nameOf(String id) {
    int separator = id.indexOf(SEPARATOR);
    return separator < 0 ? id : id.substring(0, separator);
  }

  /** Returns the realm's name, or {@link #DEFAULT_REALM}. */
  public static String realmOf(String id) {
    return isInDefaultRealm(id) ? DEFAULT_REALM : id.substring(id.indexOf(SEPARATOR) + 1);
  }

  public static boolean isInDefaultRealm(String id) {
    return id.indexOf(SEPARATOR) < 0;
  }

  /** Returns whether an account could have this id. Name and realm share one limit on length. */
  public static boolean fits(String id) {
    return id.length() <= AuthHeader.MAX_NAME_LENGTH;
  }

  /** Returns it for people to read, as in {@code 100@acme.example}. */
  public static String describe(String id) {
    return id.replace(SEPARATOR, '@');
  }
}
