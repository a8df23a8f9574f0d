package dev.proxychain.server.internal.admin;

import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.server.internal.change.Refusal;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Which part of a list to return.
 *
 * @param cursor {@link Page#next} of the page before; empty for the first
 * @param search text that each item has, taken literally; empty for all items
 */
public record PageRequest(String cursor, int limit, String search) {
  public static final int MAX_LIMIT = 1000;

  public PageRequest {
    if (limit < 1 || limit > MAX_LIMIT) {
      throw Refusal.invalid("limit", "A page has 1 to " + MAX_LIMIT + " items.");
    }
    if (!Context.isPlainText(search)) {
      throw Refusal.invalid(
          "search",
          "A search has up to %d characters, and no control character."
              .formatted(AuthHeader.MAX_NAME_LENGTH));
    }
    if (!Context.isPlainText(cursor)) {
      throw badCursor();
    }
  }

  /** Visits every item of a list, a page at a time. */
  public static <T> void forEach(Function<PageRequest, Page<T>> list, Consumer<T> visitor) {
    for (String cursor = ""; cursor != null; ) {
      Page<T> page = list.apply(new PageRequest(cursor, MAX_LIMIT, ""));
      page.items().forEach(visitor);
      cursor = page.next();
    }
  }

  /** Reads the cursor of a list that goes by a number. */
  long after() {
    if (!cursor.matches("\\d{0,18}")) {
      throw badCursor();
    }
    return cursor.isEmpty() ? 0 : Long.parseLong(cursor);
  }

  /**
   * Returns how many rows to read: one more than is asked for tells whether this page is the last.
   */
  int rows() {
    return limit + 1;
  }

  <R, T> Page<T> page(List<R> rows, Function<R, Object> cursorOf, Function<R, T> itemOf) {
    return new Page<>(
        rows.stream().limit(limit).map(itemOf).toList(),
        rows.size() > limit ? cursorOf.apply(rows.get(limit - 1)).toString() : null);
  }

  private static Refusal badCursor() {
    return Refusal.invalid(
        "cursor", "That is no cursor of this list. Use the one that the last page gave.");
  }
}
