package dev.proxychain.server.internal.migration;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.server.internal.cli.Failure;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** A CSV file, as a spreadsheet, a database or a person saved it. */
public final class SubscriberFile extends Subscribers {
  private static final Pattern RULE = Pattern.compile("[-=\\h]*");

  private final Path file;
  private final Charset charset;
  private final boolean verbatim;

  /**
   * Looks at the file, and reads no row yet.
   *
   * @param charset null to tell it from the bytes
   * @param verbatim whether to accept values that look as if a spreadsheet had changed them
   */
  public SubscriberFile(Path file, @Nullable Charset charset, boolean verbatim) throws IOException {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new Failure(file + " is a folder or a pipe. Name a file, which is read twice.");
    }
    this.file = file;
    this.charset = charset != null ? charset : TextEncoding.of(file);
    this.verbatim = verbatim;
  }

  @Override
  void read(Visitor visitor) throws IOException {
    var rationed = new RationedReader(new InputStreamReader(Files.newInputStream(file), charset));
    try (var in = new BufferedReader(rationed)) {
      FileHeader header = findHeader(in);
      Map<Column, Integer> columns = Column.locate(header.headings());
      CSVParser parser = CSVParser.parse(in, header.format());
      long line = header.line() + 1L;
      try {
        for (CSVRecord record : parser) {
          visit(line, record, header, columns, visitor);
          line = header.line() + parser.getCurrentLineNumber() + 1;
          rationed.startRow();
        }
      } catch (UncheckedIOException e) {
        if (!(e.getCause() instanceof CSVException
            || e.getCause() instanceof RationedReader.Exhausted)) {
          throw e;
        }
        visitor.unreadable(
            line,
            "A quote is not closed at the end of its value, or the row is far too long, so no"
                + " later line was checked. Inside quotes, write a quote twice.");
      }
    }
  }

  private FileHeader findHeader(BufferedReader in) throws IOException {
    String missing =
        ("%s has no header in its first %d lines. Add a line that names the columns, with commas,"
                + " semicolons or tabs between them: %s.")
            .formatted(file, FileHeader.MAX_LINE, Column.NEEDED);
    try {
      return FileHeader.find(in, verbatim).orElseThrow(() -> new Failure(missing));
    } catch (RationedReader.Exhausted e) {
      throw new Failure(missing, e);
    }
  }

  private void visit(
      long line,
      CSVRecord record,
      FileHeader header,
      Map<Column, Integer> columns,
      Visitor visitor) {
    List<String> filled = FileHeader.filledCells(record);
    int width = header.headings().size();
    if (isLayout(filled, header)) {
      return;
    }
    if (record.size() < width || filled.size() > width) {
      visitor.unreadable(
          line,
          ("The row has %d columns, and the header has %d. Give it one value for each, and quote"
                  + " a value that holds the separator.")
              .formatted(record.size(), width));
      return;
    }
    Map<Column, String> cells = new EnumMap<>(Column.class);
    try {
      for (Map.Entry<Column, Integer> column : columns.entrySet()) {
        cells.put(column.getKey(), valueOf(column.getKey(), record.get(column.getValue())));
      }
    } catch (BadRow bad) {
      visitor.unreadable(line, Failure.describe(bad));
      return;
    }
    visitor.row(new Row(line, cells));
  }

  private String valueOf(Column column, String cell) throws BadRow {
    if (cell.indexOf('\uFFFD') >= 0) {
      throw new BadRow(
          "The %s has a character that was lost or is not %s. Export the file again as UTF-8."
              .formatted(column, charset));
    }
    return Spreadsheets.valueOf(column, cell, verbatim);
  }

  // An empty row, a rule, a comment, or the header again where two files were joined.
  private static boolean isLayout(List<String> cells, FileHeader header) {
    return cells.stream().allMatch(cell -> RULE.matcher(cell).matches())
        || (cells.size() == 1 && cells.get(0).startsWith("#"))
        || IntStream.range(0, Math.min(cells.size(), header.headings().size()))
            .allMatch(
                i ->
                    Spreadsheets.trim(cells.get(i))
                        .equalsIgnoreCase(header.headings().get(i).strip()));
  }

  @Override
  String place(long number, String username) {
    return "line " + number;
  }

  @Override
  String origin() {
    return file + (charset.equals(UTF_8) ? "" : " (" + charset + ")");
  }
}
