package dev.proxychain.server.internal.migration;

import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;

/** Limits what one row may read, so that a quote left open cannot pull a file into memory. */
final class RowLimitedReader extends FilterReader {
  static final int MAX_ROW = 1 << 20;

  /** The row has had its ration. */
  static final class Exhausted extends IOException {}

  private int left = MAX_ROW;

  RowLimitedReader(Reader in) {
    super(in);
  }

  void startRow() {
    left = MAX_ROW;
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    if (left <= 0) {
      throw new Exhausted();
    }
    int count = super.read(buffer, offset, length);
    left -= Math.max(count, 0);
    return count;
  }
}
