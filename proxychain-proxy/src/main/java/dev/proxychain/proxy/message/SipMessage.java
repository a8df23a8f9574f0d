package dev.proxychain.proxy.message;

import static java.util.Objects.requireNonNullElse;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.table.Weighed;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A message that has a Via, read in place. What is not edited is forwarded as the very bytes that
 * arrived. One thread at a time works on it.
 */
public abstract sealed class SipMessage implements Weighed permits SipRequest, SipResponse {
  /** How many spare bytes after a request hold our own headers without a second array. */
  public static final int ROOM_FOR_EDITS = 384;

  private static final int BYTES_IN_OBJECTS = 256;

  final HeaderTable headers;
  final int bodyStart;
  final int bodyEnd;
  int firstLineStart;
  int firstLineEnd;
  private final int receivedLength;
  private final Via via;
  private final long sequence;
  private final String sequenceMethod;
  private final @Nullable String problem;
  private @Nullable String callId;

  SipMessage(MessageParser parsed, Via via) {
    this.headers = parsed.headers;
    this.firstLineStart = parsed.firstLineStart;
    this.firstLineEnd = parsed.firstLineEnd;
    this.bodyStart = parsed.bodyStart;
    this.bodyEnd = parsed.bodyEnd;
    this.receivedLength = parsed.length;
    this.via = via;
    this.sequence = parsed.sequence;
    this.sequenceMethod = parsed.sequenceMethod;
    this.problem = parsed.problem;
  }

  SipMessage(SipMessage original) {
    this.headers = original.headers.copy();
    this.firstLineStart = original.firstLineStart;
    this.firstLineEnd = original.firstLineEnd;
    this.bodyStart = original.bodyStart;
    this.bodyEnd = original.bodyEnd;
    this.receivedLength = original.receivedLength;
    this.via = original.via;
    this.sequence = original.sequence;
    this.sequenceMethod = original.sequenceMethod;
    this.problem = original.problem;
    this.callId = original.callId;
  }

  public static SipMessage parse(byte[] bytes) throws MalformedException {
    return parse(bytes, bytes.length);
  }

  /**
   * Reads the message at the start of an array, and takes the array over.
   *
   * @throws MalformedException if it has no readable Via, and so cannot even be refused
   */
  public static SipMessage parse(byte[] bytes, int length) throws MalformedException {
    SipMessage message;
    try {
      message = new MessageParser(bytes, length).parse();
    } catch (MalformedException unreadable) {
      byte[] normal = Normalizer.normalize(bytes, length);
      if (normal == null) {
        throw unreadable;
      }
      return new MessageParser(normal, normal.length).parse();
    }
    byte[] normal = message.problem == null ? null : Normalizer.normalize(bytes, length);
    return normal == null ? message : new MessageParser(normal, normal.length).parse();
  }

  /** Returns why it must not be acted on, fit for a reason phrase, or null if it is sound. */
  public @Nullable String problem() {
    return problem;
  }

  /** Returns the top Via as it arrived. */
  public Via via() {
    return via;
  }

  /** Returns whether it has more Via values than the top one. */
  public boolean hasSecondVia() {
    return !via.isOnlyValue() || headers.repeats(HeaderName.VIA);
  }

  /** Returns the Call-ID, which is empty if it is missing. */
  public String callId() {
    String known = callId;
    if (known == null) {
      known = requireNonNullElse(first(HeaderName.CALL_ID), "");
      callId = known;
    }
    return known;
  }

  /** Returns the number in CSeq. */
  public long sequence() {
    return sequence;
  }

  /** Returns the method in CSeq. */
  public String sequenceMethod() {
    return sequenceMethod;
  }

  /** Returns the message as it arrived, before any edit. */
  public ByteBuffer received() {
    return ByteBuffer.wrap(headers.bytes(), 0, receivedLength);
  }

  public boolean has(HeaderName name) {
    return headers.has(name);
  }

  public boolean repeats(HeaderName name) {
    return headers.repeats(name);
  }

  public @Nullable String first(HeaderName name) {
    int index = headers.indexOf(name, 0);
    return index < 0 ? null : headers.value(index);
  }

  public List<String> headers(HeaderName name) {
    return headers.has(name) ? headers(name.text()) : List.of();
  }

  /** Returns the values of the headers with this long name, in order, unfolded and trimmed. */
  public List<String> headers(String name) {
    int first = headers.indexOf(name, 0);
    int next = first < 0 ? -1 : headers.indexOf(name, first + 1);
    if (next < 0) {
      return first < 0 ? List.of() : List.of(headers.value(first));
    }
    List<String> values = new ArrayList<>();
    for (int at = first; at >= 0; at = headers.indexOf(name, at + 1)) {
      values.add(headers.value(at));
    }
    return values;
  }

  public void remove(HeaderName name) {
    for (int at = headers.indexOf(name, 0); at >= 0; at = headers.indexOf(name, at)) {
      headers.remove(at);
    }
    edited(name);
  }

  /** Hears that the headers of this name have changed. */
  void edited(HeaderName name) {}

  /** Returns the length of what {@link #encode} would return. */
  public int length() {
    return headers.lengthWith(firstLineEnd - firstLineStart, bodyEnd - bodyStart);
  }

  public byte[] encode() {
    return headers.splice(firstLineStart, firstLineEnd, bodyStart, bodyEnd);
  }

  @Override
  public long heapBytes() {
    return unparsedHeapBytes();
  }

  /** Returns what it takes of the heap before any of its values is read. */
  public long unparsedHeapBytes() {
    return BYTES_IN_OBJECTS + headers.heapBytes();
  }
}
