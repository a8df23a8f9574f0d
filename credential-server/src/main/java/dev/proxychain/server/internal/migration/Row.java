package dev.proxychain.server.internal.migration;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;
import java.util.zip.CRC32C;

/** One subscriber as its source spells it. NULL reads as empty. */
final class Row {
  private final long number;
  private final Map<Column, String> cells;
  private final Map<Column, BadRow> damage;

  Row(long number, Map<Column, String> cells) {
    this(number, cells, Map.of());
  }

  /**
   * Creates a row from a file.
   *
   * @param damage what is wrong with a cell, which matters only if the import uses that cell
   */
  Row(long number, Map<Column, String> cells, Map<Column, BadRow> damage) {
    this.number = number;
    this.cells = cells;
    this.damage = damage;
  }

  /** Returns its line in a file, or its place in a table. */
  long number() {
    return number;
  }

  boolean has(Column column) {
    return cells.containsKey(column);
  }

  String get(Column column) {
    return cells.getOrDefault(column, "");
  }

  /** Returns the realm, or nothing for any: to Asterisk that is *. */
  String realm() {
    return get(Column.REALM).equals("*") ? "" : get(Column.REALM);
  }

  boolean hasHash() {
    return cells.keySet().stream()
        .anyMatch(column -> column.kind != null && !get(column).isEmpty());
  }

  boolean isDamaged(Column column) {
    return damage.containsKey(column);
  }

  /** Returns a cell that the account is made from. */
  String intact(Column column) throws BadRow {
    if (isDamaged(column)) {
      throw damage.get(column);
    }
    return get(column);
  }

  /** Returns a number that changes when a cell does. */
  long checksum() {
    var crc = new CRC32C();
    for (String cell : cells.values()) {
      crc.update(cell.getBytes(UTF_8));
      crc.update('\n');
    }
    return crc.getValue();
  }
}
