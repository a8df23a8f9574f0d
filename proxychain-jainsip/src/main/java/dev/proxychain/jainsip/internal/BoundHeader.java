package dev.proxychain.jainsip.internal;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A header that a verdict depends on, and that JAIN-SIP must therefore not drop in silence. */
record BoundHeader(String longName, String compactName, boolean standsOnce) {
  private static final List<BoundHeader> ALL =
      List.of(
          new BoundHeader("From", "f", true),
          new BoundHeader("To", "t", true),
          new BoundHeader("Call-ID", "i", true),
          new BoundHeader("CSeq", "CSeq", true),
          new BoundHeader("Expires", "Expires", true),
          new BoundHeader("Refer-To", "r", true),
          new BoundHeader("Contact", "m", false));

  static @Nullable BoundHeader ofLine(String line) {
    String name = line.substring(0, Math.max(0, line.indexOf(':'))).trim();
    for (BoundHeader header : ALL) {
      if (name.equalsIgnoreCase(header.longName) || name.equalsIgnoreCase(header.compactName)) {
        return header;
      }
    }
    return null;
  }
}
