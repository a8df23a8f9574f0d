package dev.proxychain.server.internal.migration;

import java.util.Map;

/** One subscriber as its source spells it. NULL reads as empty. */
final class Row {
  private final long number;
  private final Map<Column, String> cells;

  Row(long number, Map<Column, String> cells) {
    this.number = number;
    this.cells = cells;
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
}
