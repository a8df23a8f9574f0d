package dev.proxychain.proxy.report;

import com.google.gson.stream.JsonWriter;
import dev.proxychain.internal.directory.Realms;
import dev.proxychain.internal.sip.AccountIds;
import java.io.IOException;
import java.io.Writer;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One line of the events file. It becomes text only on the thread that writes it. */
public final class Event {
  private static final int BYTES_PER_MEMBER = 64;
  // Always three decimals, so that the lines sort by time.
  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

  private final String name;
  private final long atMillis = System.currentTimeMillis();
  private final String accountId;
  // Names and values, in turn.
  private final List<Object> members = new ArrayList<>(20);
  final int party;
  int heapBytes;

  /**
   * @param accountId empty if there is no account
   * @param party whose share of the queue it takes
   */
  public Event(String name, String accountId, int party) {
    this.name = name;
    this.accountId = accountId;
    this.party = party;
    this.heapBytes = 3 * BYTES_PER_MEMBER + accountId.length();
  }

  /** Adds a number, or anything else as its text. Null and empty text are left out. */
  public Event with(String member, @Nullable Object value) {
    if (value != null && !value.equals("")) {
      Object kept = value instanceof String text ? Texts.clip(text) : value;
      members.add(member);
      members.add(kept);
      heapBytes += BYTES_PER_MEMBER + (kept instanceof String text ? text.length() : 0);
    }
    return this;
  }

  void writeTo(Writer out, Realms realms) throws IOException {
    var json = new JsonWriter(out).beginObject();
    json.name("event").value(name);
    json.name("time").value(TIME.format(Instant.ofEpochMilli(atMillis)));
    json.name("realm").value(realms.of(accountId).name());
    json.name("user").value(AccountIds.nameOf(accountId));
    for (int n = 0; n < members.size(); n += 2) {
      json.name((String) members.get(n));
      if (members.get(n + 1) instanceof Number number) {
        json.jsonValue(number.toString());
      } else {
        json.value(members.get(n + 1).toString());
      }
    }
    json.endObject();
    out.write('\n');
  }
}
