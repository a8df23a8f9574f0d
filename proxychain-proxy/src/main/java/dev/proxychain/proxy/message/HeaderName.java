package dev.proxychain.proxy.message;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.proxychain.internal.sip.CompactNames;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** The headers that the proxy reads or edits. The parser tags each line with one of these. */
public enum HeaderName {
  VIA("Via"),
  FROM("From"),
  TO("To"),
  CALL_ID("Call-ID"),
  CSEQ("CSeq"),
  MAX_FORWARDS("Max-Forwards"),
  CONTENT_LENGTH("Content-Length"),
  CONTENT_TYPE("Content-Type"),
  CONTACT("Contact"),
  ROUTE("Route"),
  RECORD_ROUTE("Record-Route"),
  REFER_TO("Refer-To"),
  AUTHORIZATION("Authorization"),
  PROXY_AUTHORIZATION("Proxy-Authorization"),
  WWW_AUTHENTICATE("WWW-Authenticate"),
  PROXY_AUTHENTICATE("Proxy-Authenticate"),
  P_ASSERTED_IDENTITY("P-Asserted-Identity"),
  P_PREFERRED_IDENTITY("P-Preferred-Identity"),
  REMOTE_PARTY_ID("Remote-Party-ID"),
  PRIVACY("Privacy"),
  PATH("Path"),
  SUPPORTED("Supported"),
  REQUIRE("Require"),
  PROXY_REQUIRE("Proxy-Require"),
  SECURITY_VERIFY("Security-Verify"),
  MAX_BREADTH("Max-Breadth"),
  EXPIRES("Expires"),
  TIMESTAMP("Timestamp"),
  /** Any other header. It is found by its spelling. */
  OTHER("");

  private static final int LONGEST = 20;
  private static final HeaderName[][] BY_LENGTH = new HeaderName[LONGEST + 1][];
  private static final HeaderName[] BY_COMPACT_FORM = new HeaderName[128];
  private static final Map<String, HeaderName> BY_TEXT = new HashMap<>();

  static {
    for (HeaderName name : values()) {
      BY_TEXT.put(name.text, name);
    }
    Arrays.setAll(
        BY_LENGTH,
        length ->
            Stream.of(values())
                .filter(name -> name.text.length() == length)
                .toArray(HeaderName[]::new));
    Arrays.setAll(
        BY_COMPACT_FORM,
        letter -> BY_TEXT.getOrDefault(CompactNames.expand(Character.toString(letter)), OTHER));
  }

  private final String text;

  @SuppressWarnings("ImmutableEnumChecker") // Only ever read.
  private final byte[] spelling;

  HeaderName(String text) {
    this.text = text;
    this.spelling = text.getBytes(US_ASCII);
  }

  /** Returns the header that this token names, in any case or in compact form. */
  static HeaderName of(byte[] bytes, int start, int end) {
    int length = end - start;
    if (length == 1) {
      return BY_COMPACT_FORM[bytes[start]];
    }
    if (length > 0 && length <= LONGEST) {
      for (HeaderName name : BY_LENGTH[length]) {
        // Setting this bit makes a letter lower case.
        if ((bytes[start] | 0x20) == (name.spelling[0] | 0x20)
            && Ascii.equalsIgnoreCase(bytes, start, end, name.spelling)) {
          return name;
        }
      }
    }
    return OTHER;
  }

  static HeaderName of(String text) {
    HeaderName exact = BY_TEXT.get(text);
    return exact != null ? exact : of(text.getBytes(US_ASCII), 0, text.length());
  }

  /** Returns the long form, as the proxy writes it. */
  public String text() {
    return text;
  }

  @SuppressWarnings("EnumOrdinal") // Never stored.
  int bit() {
    return 1 << ordinal();
  }
}
