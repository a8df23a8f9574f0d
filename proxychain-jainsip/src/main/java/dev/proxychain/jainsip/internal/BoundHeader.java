package dev.proxychain.jainsip.internal;

import dev.proxychain.internal.sip.CompactNames;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A header that a verdict depends on, and that JAIN-SIP must therefore not drop in silence. */
record BoundHeader(String longName, boolean standsOnce) {
  private static final List<BoundHeader> ALL =
      List.of(
          new BoundHeader("From", true),
          new BoundHeader("To", true),
          new BoundHeader("Call-ID", true),
          new BoundHeader("CSeq", true),
          new BoundHeader("Expires", true),
          new BoundHeader("Refer-To", true),
          new BoundHeader("Contact", false));

  static @Nullable BoundHeader ofLine(String line) {
    String name = CompactNames.expand(line.substring(0, Math.max(0, line.indexOf(':'))).trim());
    for (BoundHeader header : ALL) {
      if (name.equalsIgnoreCase(header.longName)) {
        return header;
      }
    }
    return null;
  }
}
