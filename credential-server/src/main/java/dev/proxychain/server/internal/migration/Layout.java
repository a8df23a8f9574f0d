package dev.proxychain.server.internal.migration;

import dev.proxychain.internal.log.Causes;
import dev.proxychain.runtime.Failure;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Which column of a source holds what.
 *
 * @param indexes from 0
 * @param unused the other headings, as they are written
 */
record Layout(Map<Column, Integer> indexes, List<String> unused) {
  static final String NEEDED =
      "username, and one of password, ha1, ha1b, ha1_sha256 and ha1_sha512t256";

  // Kamailio, OpenSIPS, Asterisk's ps_auths, and what people write themselves.
  private static final Map<String, Column> USUAL =
      Stream.of(Column.values())
          .filter(column -> column != Column.NUMBER && column != Column.TECH)
          .collect(Collectors.toUnmodifiableMap(column -> bare(column.name()), column -> column));
  // Its column "password" is not the phone's.
  private static final Map<String, Column> FREEPBX =
      Map.of(
          "extension",
          Column.USERNAME,
          "secret",
          Column.PASSWORD,
          "md5cred",
          Column.MD5_CRED,
          "tech",
          Column.TECH);
  private static final Map<String, Column> THREE_CX =
      Map.of(
          "authid",
          Column.USERNAME,
          "authpassword",
          Column.PASSWORD,
          "number",
          Column.NUMBER,
          "disabled",
          Column.DISABLED);

  /** Returns the layout, or nothing unless the headings name a user and a secret. */
  static Optional<Layout> of(List<String> headings) {
    List<String> names = headings.stream().map(Layout::bare).toList();
    for (Map<String, Column> known : List.of(USUAL, FREEPBX, THREE_CX)) {
      if (has(known, names, Column.USERNAME::equals) && has(known, names, Column::isSecret)) {
        return Optional.of(locate(known, names, headings));
      }
    }
    return Optional.empty();
  }

  private static boolean has(
      Map<String, Column> known, List<String> names, Predicate<Column> wanted) {
    for (String name : names) {
      Column column = known.get(name);
      if (column != null && wanted.test(column)) {
        return true;
      }
    }
    return false;
  }

  private static Layout locate(
      Map<String, Column> known, List<String> names, List<String> headings) {
    Map<Column, Integer> indexes = new EnumMap<>(Column.class);
    List<String> unused = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      Column column = known.get(names.get(i));
      if (column != null && indexes.put(column, i) != null) {
        throw new Failure("Two columns are named " + names.get(i) + ". Remove or rename one.");
      }
      if (column == null && !names.get(i).isEmpty()) {
        unused.add(Causes.oneLine(Spreadsheets.trim(headings.get(i))));
      }
    }
    return new Layout(indexes, unused);
  }

  // Every cell of a file comes this way, in the search for a second header.
  private static String bare(String text) {
    var kept = new StringBuilder(text.length());
    for (char c : Normalizer.normalize(text, Normalizer.Form.NFKC).toCharArray()) {
      if (Character.isLetterOrDigit(c)) {
        kept.append(Character.toLowerCase(c));
      }
    }
    return kept.toString();
  }
}
