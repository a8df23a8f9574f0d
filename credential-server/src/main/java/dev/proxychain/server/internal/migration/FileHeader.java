package dev.proxychain.server.internal.migration;

import dev.proxychain.runtime.Failure;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/**
 * The line that names a file's columns, and the dialect that it shows.
 *
 * @param headings without empty ones at the end
 * @param above the lines before it
 */
record FileHeader(CSVFormat format, List<String> headings, Layout layout, List<String> above) {
  static final int MAX_LINE = 100;

  private static final List<String> SEPARATORS = List.of(",", ";", "\t");
  private static final Pattern RULE = Pattern.compile("[-=`\\h]*");
  // Words with spaces between them, a label and a comment are what titles start with.
  private static final Pattern NAME = Pattern.compile("[^#\\h][^\\h]*(?<!:)");

  // A list of columns in a statement would pass for a header.
  private static final Pattern SQL =
      Pattern.compile(
          "\\W*((INSERT|REPLACE|MERGE)\\s+(\\w+\\s+){0,2}INTO\\s|(CREATE|DROP)\\s+(\\w+\\s+)?TABLE\\s"
              + "|COPY\\s.*\\sFROM\\s+stdin|(MySQL|MariaDB|PostgreSQL database|phpMyAdmin SQL) dump"
              + "|PGDMP|SQLite format 3)",
          Pattern.CASE_INSENSITIVE);

  /** Reads up to and including the header, past any title above it. */
  static Optional<FileHeader> find(BufferedReader in, boolean verbatim) throws IOException {
    List<String> above = new ArrayList<>();
    while (above.size() < MAX_LINE) {
      String text = in.readLine();
      if (text == null) {
        break;
      }
      if (SQL.matcher(text).lookingAt()) {
        throw new Failure(
            "This file is an SQL dump. Load it into a database, and import from there with --from"
                + " and --table.");
      }
      for (String separator : SEPARATORS) {
        // Spaces around the headings show that those around the values are layout too.
        boolean padded =
            text.contains(separator + " ") || text.contains(" " + separator) || text.endsWith(" ");
        CSVFormat format =
            CSVFormat.RFC4180
                .builder()
                .setDelimiter(separator)
                .setIgnoreSurroundingSpaces(padded && !verbatim)
                .get();
        List<String> headings = split(text, format);
        Optional<Layout> layout = Layout.of(headings);
        if (layout.isPresent()) {
          return Optional.of(new FileHeader(format, headings, layout.get(), above));
        }
      }
      above.add(text);
    }
    return Optional.empty();
  }

  int line() {
    return above.size() + 1;
  }

  /** Returns the lines above it that have a name and a secret in their columns, as no title has. */
  List<Integer> misplacedLines() throws IOException {

    List<Integer> lines = new ArrayList<>();
    for (int i = 0; i < above.size(); i++) {
      List<String> cells = split(above.get(i), format);
      boolean hasName = false;
      boolean hasSecret = false;
      for (Map.Entry<Column, Integer> column : layout.indexes().entrySet()) {
        int index = column.getValue();
        String cell = index < cells.size() ? Spreadsheets.trim(cells.get(index)) : "";
        hasName |= column.getKey() == Column.USERNAME && NAME.matcher(cell).matches();
        // A comma in a title has a space after it, which a value has only under a padded header.
        hasSecret |=
            column.getKey().isSecret() && !cell.isEmpty() && !cells.get(index).startsWith(" ");
      }
      if (hasName && hasSecret && !isLayout(cells)) {
        lines.add(i + 1);
      }
    }
    return lines;
  }

  /** Returns whether the cells are an empty row, a rule or a comment. */
  static boolean isLayout(List<String> cells) {
    return cells.stream().allMatch(cell -> RULE.matcher(cell).matches())
        || (cells.size() == 1 && cells.get(0).startsWith("#"));
  }

  /** Returns whether other headings put the same columns in the same places. */
  boolean isRepeatedBy(Layout other, int width) {
    return width == headings.size() && other.indexes().equals(layout.indexes());
  }

  private static List<String> split(String line, CSVFormat format) throws IOException {
    try (CSVParser parser = CSVParser.parse(line, format)) {
      return parser.stream().findFirst().map(FileHeader::filledCells).orElse(List.of());
    } catch (UncheckedIOException notThisDialect) {
      return List.of();
    }
  }

  /** Returns the cells up to the last one that holds something. */
  static List<String> filledCells(CSVRecord record) {
    int end = record.size();
    while (end > 0 && Spreadsheets.trim(record.get(end - 1)).isEmpty()) {
      end--;
    }
    return Arrays.asList(record.values()).subList(0, end);
  }
}
