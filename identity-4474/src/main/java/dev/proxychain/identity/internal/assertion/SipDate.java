package dev.proxychain.identity.internal.assertion;

import dev.proxychain.identity.IdentityFailure.Kind;
import dev.proxychain.identity.internal.task.Refusal;
import dev.proxychain.internal.sip.MalformedException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.util.Locale;

/** The Date header (RFC 3261 section 20.17), as seconds since the epoch. */
public final class SipDate {
  private record Written(long seconds, String text) {}

  private static final DateTimeFormatter FORMAT =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .appendPattern("EEE, dd MMM uuuu HH:mm:ss 'GMT'")
          .toFormatter(Locale.US)
          .withResolverStyle(ResolverStyle.STRICT)
          .withZone(ZoneOffset.UTC);

  // On a busy proxy most requests carry the same second as the one before.
  private static volatile Written latest = new Written(0, FORMAT.format(Instant.EPOCH));

  private SipDate() {}

  /** Returns the form that RFC 4474 section 9 signs: single spaces, and the grammar's case. */
  public static String format(long seconds) {
    Written known = latest;
    if (known.seconds() != seconds) {
      known = new Written(seconds, FORMAT.format(Instant.ofEpochSecond(seconds)));
      latest = known;
    }
    return known.text();
  }

  public static long parse(String text) throws MalformedException {
    Written known = latest;
    if (known.text().equals(text)) {
      return known.seconds();
    }
    try {
      boolean singleSpaces = !text.contains("  ") && text.indexOf('\t') < 0;
      String normal = singleSpaces ? text : text.replaceAll("[ \t]+", " ");
      return FORMAT.parse(normal, Instant::from).getEpochSecond();
    } catch (DateTimeException e) {
      throw new MalformedException("Malformed Date header");
    }
  }

  public static void requireFresh(long date, long now, Duration window) throws Refusal {
    long age = now - date;
    if (Math.abs(age) > window.toSeconds()) {
      throw new Refusal(
          Kind.STALE_DATE,
          "The request is dated "
              + Math.abs(age)
              + (age > 0 ? " s ago" : " s ahead")
              + ", and the limit is "
              + window.toSeconds()
              + " s");
    }
  }
}
