package dev.proxychain.server.internal.migration;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/**
 * The line that names a file's columns, and the dialect that it shows.
 *
 * @param headings without empty ones at the end
 */
record FileHeader(int line, CSVFormat format, List<String> headings) {
  static final int MAX_LINE = 100;

  private static final List<String> SEPARATORS = List.of(",", ";", "\t");

  /** Reads up to and including the header, past any title above it. */
  static Optional<FileHeader> find(BufferedReader in, boolean verbatim) throws IOException {
    for (int line = 1; line <= MAX_LINE; line++) {
      String text = in.readLine();
      if (text == null) {
        break;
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
        List<String> headings = split(text.replace("\uFEFF", ""), format);
        if (Column.areEnough(headings)) {
          return Optional.of(new FileHeader(line, format, headings));
        }
      }
    }
    return Optional.empty();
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
