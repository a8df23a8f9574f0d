package dev.proxychain.proxy.message;

/** A response, read in place. */
public final class SipResponse extends SipMessage {
  private static final int REASON_START = "SIP/2.0 200 ".length();

  private final int status;

  SipResponse(MessageParser parsed, Via via, int status) {
    super(parsed, via);
    this.status = status;
  }

  public int status() {
    return status;
  }

  public String reason() {
    return Ascii.text(
        headers.bytes(), Math.min(firstLineEnd, firstLineStart + REASON_START), firstLineEnd);
  }

  /** Removes the Via that was on top when it arrived. Call it once. */
  public void removeTopVia() {
    int index = headers.indexOf(HeaderName.VIA, 0);
    headers.remove(index);
    if (!via().isOnlyValue()) {
      headers.insert(index, "Via", via().laterValues());
    }
  }

  /** Adds another response's headers of this name after its own. */
  public void addAll(HeaderName name, SipResponse other) {
    other.headers(name).forEach(value -> add(name.text(), value));
  }

  /** Adds a header after all others. Its value has no line break. */
  public void add(String name, String value) {
    headers.insert(headers.size(), name, value);
  }
}
