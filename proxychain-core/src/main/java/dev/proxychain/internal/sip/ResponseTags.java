package dev.proxychain.internal.sip;

import dev.proxychain.RequestView;
import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.internal.bytes.Fields;
import java.security.SecureRandom;
import java.util.HexFormat;

/**
 * To tags for a stateless server's own responses (RFC 3261 section 8.2.7). A tag is derived from
 * what a request and its ACK share, so the ACK is recognised with nothing stored.
 */
public final class ResponseTags {
  private final byte[] key;

  public ResponseTags(SecureRandom random) {
    this.key = Bytes16.random(random).toByteArray();
  }

  /** Returns the tag for a response to this request, even if the request is malformed. */
  public String tagFor(RequestView request) {
    Fields fields = Fields.of("to tag");
    request.headers("Call-ID").forEach(fields::text);
    try {
      fields.text(RequestFields.sequenceNumber(request)).text(RequestFields.from(request).tag());
    } catch (MalformedException e) {
      // The 400 still needs a tag, and the Call-ID alone gives a stable one.
    }
    return HexFormat.of().toHexDigits(fields.sipHash(key));
  }

  /** Returns whether this is the ACK of a response that bore one of these tags. */
  public boolean isOwnAck(RequestView request) {
    try {
      String tag = request.method().equals("ACK") ? RequestFields.to(request).tag() : "";
      return tag.length() == 2 * Long.BYTES && tag.equalsIgnoreCase(tagFor(request));
    } catch (MalformedException e) {
      return false;
    }
  }
}
