package dev.proxychain.internal.table;

import java.nio.ByteBuffer;

/** A message that can tell roughly how much heap it holds while it is kept. */
public interface Weighed {
  long heapBytes();

  /**
   * Estimates that from the message's text. Length alone would not do: a parser makes objects of
   * each list item and parameter, so 16 KB of short Via values take about a megabyte.
   */
  static long whenParsed(ByteBuffer message) {
    long bytes = 4L * message.remaining();
    for (int at = message.position(); at < message.limit(); at++) {
      bytes +=
          switch (message.get(at)) {
            case ',' -> 512;
            case ';', '\n' -> 192;
            default -> 0;
          };
    }
    return bytes;
  }
}
