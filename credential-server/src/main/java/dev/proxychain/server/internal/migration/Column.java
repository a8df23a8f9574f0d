package dev.proxychain.server.internal.migration;

import dev.proxychain.internal.digest.Ha1Kind;
import dev.proxychain.runtime.Failure;
import java.text.Normalizer;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns that an import reads. */
enum Column {
  USERNAME(null),
  DOMAIN(null),
  PASSWORD(null),
  HA1(Ha1Kind.MD5),
  HA1B(Ha1Kind.MD5_WITH_REALM),
  HA1_SHA256(Ha1Kind.SHA_256),
  HA1_SHA512T256(Ha1Kind.SHA_512_256),
  ALIASES(null);

  static final String NEEDED =
      "username, and one of password, ha1, ha1b, ha1_sha256 and ha1_sha512t256";

  /** The hash that this column holds, if it holds one. */
  final @Nullable Ha1Kind kind;

  private final String bareName = name().replace("_", "");

  Column(@Nullable Ha1Kind kind) {
    this.kind = kind;
  }

  /** Returns whether these headings name a user and a secret. */
  static boolean areEnough(List<String> headings) {
    return headings.stream().anyMatch(USERNAME::isNamed)
        && Stream.of(values())
            .filter(Column::isSecret)
            .anyMatch(column -> headings.stream().anyMatch(column::isNamed));
  }

  /** Returns the index of each column that the headings name. */
  static Map<Column, Integer> locate(List<String> headings) {
    Map<Column, Integer> indexes = new EnumMap<>(Column.class);
    for (Column column : values()) {
      for (int i = 0; i < headings.size(); i++) {
        if (column.isNamed(headings.get(i)) && indexes.put(column, i) != null) {
          throw new Failure("Two columns are named " + column + ". Remove or rename one.");
        }
      }
    }
    return indexes;
  }

  boolean isSecret() {
    return this == PASSWORD || kind != null;
  }

  private boolean isNamed(String heading) {
    return lettersAndDigits(heading).equalsIgnoreCase(bareName);
  }

  // Every cell of a file comes this way, in the search for a second header.
  private static String lettersAndDigits(String text) {
    var kept = new StringBuilder(text.length());
    for (char c : Normalizer.normalize(text, Normalizer.Form.NFKC).toCharArray()) {
      if (Character.isLetterOrDigit(c)) {
        kept.append(c);
      }
    }
    return kept.toString();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
