package dev.proxychain.server.internal.migration;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.runtime.Failure;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** A CSV file, as a spreadsheet, a database or a person saved it. */
public final class SubscriberFile extends Subscribers {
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
    var rationed = new RowLimitedReader(TextEncoding.open(file, charset));
    try (var in = new BufferedReader(rationed)) {
      FileHeader header = findHeader(in);
      Map<Column, Integer> columns = header.layout().indexes();
      visitor.layout(header.layout());
      for (int above : header.misplacedLines()) {
        visitor.unreadable(
            above,
            "This looks like a subscriber, above the header in line %d. Move it below, or remove it."
                .formatted(header.line()));
      }
      CSVParser parser = CSVParser.parse(in, header.format());
      long line = header.line() + 1L;
      try {
        for (CSVRecord record : parser) {
          List<String> filled = FileHeader.filledCells(record);
          Optional<Layout> again = Layout.of(filled);
          if (again.isPresent()) {
            if (!header.isRepeatedBy(again.get(), filled.size())) {
              visitor.unreadable(
                  line,
                  "This is a second header with other columns, so no later line was checked."
                      + " Import each part as a file of its own.");
              return;
            }
          } else if (!FileHeader.isLayout(filled)) {
            visit(line, record, filled.size(), header.headings().size(), columns, visitor);
          }
          line = header.line() + parser.getCurrentLineNumber() + 1;
          rationed.startRow();
        }
      } catch (UncheckedIOException e) {
        if (!(e.getCause() instanceof CSVException
            || e.getCause() instanceof RowLimitedReader.Exhausted)) {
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
            .formatted(file, FileHeader.MAX_LINE, Layout.NEEDED);
    try {
      return FileHeader.find(in, verbatim).orElseThrow(() -> new Failure(missing));
    } catch (RowLimitedReader.Exhausted e) {
      throw new Failure(missing, e);
    }
  }

  private void visit(
      long line,
      CSVRecord record,
      int filled,
      int width,
      Map<Column, Integer> columns,
      Visitor visitor) {
    if (record.size() < width || filled > width) {
      visitor.unreadable(
          line,
          ("The row has %d columns, and the header has %d. Give it one value for each, and quote"
                  + " a value that holds the separator.")
              .formatted(record.size(), width));
      return;
    }
    Map<Column, String> cells = new EnumMap<>(Column.class);
    Map<Column, BadRow> damage = new EnumMap<>(Column.class);
    columns.forEach(
        (column, index) -> {
          try {
            cells.put(column, valueOf(column, record.get(index)));
          } catch (BadRow bad) {
            cells.put(column, record.get(index));
            damage.put(column, bad);
          }
        });
    visitor.row(new Row(line, cells, damage));
  }

  private String valueOf(Column column, String cell) throws BadRow {
    if (cell.indexOf('\uFFFD') >= 0) {
      throw new BadRow(
          "The %s has a character that was lost or is not %s. Export the file again as UTF-8."
              .formatted(column, charset));
    }
    return Spreadsheets.valueOf(column, cell, verbatim);
  }

  @Override
  boolean readsAsSnapshot() {
    return false;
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
