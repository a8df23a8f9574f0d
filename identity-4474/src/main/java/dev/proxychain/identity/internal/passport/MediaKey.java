package dev.proxychain.identity.internal.passport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** An SDP fingerprint, as an element of the {@code mky} claim (RFC 8225 section 5.2.2). */
public record MediaKey(String algorithm, String digest) {
  private static final String ATTRIBUTE = "a=fingerprint:";
  private static final Comparator<MediaKey> ORDER =
      Comparator.comparing(key -> key.algorithm() + key.digest());

  public MediaKey {
    algorithm = algorithm.toLowerCase(Locale.ROOT);
    digest = digest.replace(":", "").toUpperCase(Locale.ROOT);
  }

  /** Returns the fingerprints in a body, which may be multipart. */
  static List<MediaKey> in(byte[] body) {
    String text = new String(body, ISO_8859_1);
    if (!text.contains(ATTRIBUTE)) {
      return List.of();
    }
    return sorted(
        text.lines()
            .filter(line -> line.startsWith(ATTRIBUTE))
            .map(line -> line.substring(ATTRIBUTE.length()).trim().split("\\s+", 2))
            .map(parts -> new MediaKey(parts[0], parts.length > 1 ? parts[1] : ""))
            .toList());
  }

  static List<MediaKey> sorted(List<MediaKey> keys) {
    return keys.stream().distinct().sorted(ORDER).toList();
  }
}
