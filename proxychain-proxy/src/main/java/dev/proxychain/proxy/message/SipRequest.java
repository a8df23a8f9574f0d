package dev.proxychain.proxy.message;

import static dev.proxychain.proxy.message.HeaderName.CALL_ID;
import static dev.proxychain.proxy.message.HeaderName.CSEQ;
import static dev.proxychain.proxy.message.HeaderName.FROM;
import static dev.proxychain.proxy.message.HeaderName.ROUTE;
import static dev.proxychain.proxy.message.HeaderName.TIMESTAMP;
import static dev.proxychain.proxy.message.HeaderName.TO;
import static dev.proxychain.proxy.message.HeaderName.VIA;

import dev.proxychain.Header;
import dev.proxychain.RequestView;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.NameAddress;
import dev.proxychain.internal.sip.ParsedAddresses;
import dev.proxychain.internal.sip.ResponseTags;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.internal.sip.Syntax;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A request, read in place. Its addresses are parsed when they are first needed. */
public final class SipRequest extends SipMessage implements RequestView, ParsedAddresses {
  private static final int USUAL_RESPONSE_BYTES = 512;
  private static final int BYTES_PER_STRING = 64;
  private static final int BYTES_FOR_ROUTING = 1024;

  private final String method;
  private String uri;
  private @Nullable NameAddress from;
  private @Nullable NameAddress to;
  private @Nullable String fromTag;
  private @Nullable String toTag;
  private @Nullable List<String> routes;

  SipRequest(MessageParser parsed, Via via, String method, String uri) {
    super(parsed, via);
    this.method = method;
    this.uri = uri;
  }

  private SipRequest(SipRequest original) {
    super(original);
    this.method = original.method;
    this.uri = original.uri;
    this.from = original.from;
    this.to = original.to;
    this.fromTag = original.fromTag;
    this.toTag = original.toTag;
  }

  /** Returns a copy that can be edited apart from this one, also on another thread. */
  public SipRequest copy() {
    return new SipRequest(this);
  }

  @Override
  public String method() {
    return method;
  }

  public boolean is(String method) {
    return this.method.equals(method);
  }

  /** Returns whether it is an ACK or a CANCEL, which follow an INVITE and cannot be challenged. */
  public boolean followsInvite() {
    return is("ACK") || is("CANCEL");
  }

  @Override
  public String requestUri() {
    return uri;
  }

  @Override
  public byte[] body() {
    return Arrays.copyOfRange(headers.bytes(), bodyStart, bodyEnd);
  }

  @Override
  public NameAddress from() throws MalformedException {
    NameAddress known = from;
    if (known == null) {
      known = address(FROM);
      from = known;
    }
    return known;
  }

  @Override
  public NameAddress to() throws MalformedException {
    NameAddress known = to;
    if (known == null) {
      known = address(TO);
      to = known;
    }
    return known;
  }

  private NameAddress address(HeaderName name) throws MalformedException {
    String value = first(name);
    if (value == null || value.isEmpty()) {
      throw new MalformedException("Missing " + name.text() + " header");
    }
    if (repeats(name)) {
      throw new MalformedException("Repeated " + name.text() + " header");
    }
    try {
      return NameAddress.parse(value);
    } catch (MalformedException sloppy) {
      String normal = Normalizer.normalizeAddress(value);
      NameAddress address = NameAddress.parse(normal);
      replace(name.text(), normal);
      return address;
    }
  }

  /** Returns the tag of From, which is empty if there is none. */
  public String fromTag() throws MalformedException {
    String known = fromTag;
    if (known == null) {
      known = from().tag();
      fromTag = known;
    }
    return known;
  }

  public String toTag() throws MalformedException {
    String known = toTag;
    if (known == null) {
      known = to().tag();
      toTag = known;
    }
    return known;
  }

  /** Returns whether To has a tag. A malformed To has none. */
  public boolean hasToTag() {
    try {
      return !toTag().isEmpty();
    } catch (MalformedException e) {
      return false;
    }
  }

  /** Returns the values of Route, over all of its lines. */
  public List<String> routes() throws MalformedException {
    List<String> known = routes;
    if (known == null) {
      known = has(ROUTE) ? new ArrayList<>(2) : List.of();
      for (String line : headers(ROUTE)) {
        known.addAll(Syntax.split(line, ','));
      }
      routes = known;
    }
    return known;
  }

  /** Returns the value of a header that counts something, or {@code absent}. */
  public int count(HeaderName name, int absent) throws MalformedException {
    int index = headers.indexOf(name, 0);
    if (index < 0) {
      return absent;
    }
    long number = headers.number(index);
    if (repeats(name)) {
      throw new MalformedException("Repeated " + name.text() + " header");
    }
    if (number < 0 || number > 999_999_999) {
      throw new MalformedException(
          name.text() + (number < 0 ? " is not a number" : " is out of range"));
    }
    return (int) number;
  }

  /**
   * Counts the strings that routing makes of it too: a list of short items takes far more than its
   * text.
   */
  @Override
  public long heapBytes() {
    int strings =
        (from == null ? 0 : from.parameters().size())
            + (to == null ? 0 : to.parameters().size())
            + (routes == null ? 0 : routes.size());
    return BYTES_FOR_ROUTING + 3 * unparsedHeapBytes() + (long) BYTES_PER_STRING * strings;
  }

  public void requestUri(String uri) throws MalformedException {
    SipUri.requireAbsolute(uri);
    this.uri = uri;
    firstLineStart = headers.appendLine(method + " " + uri + " SIP/2.0");
    firstLineEnd = headers.endOfAppended();
  }

  /** Adds a header ahead of the others of its name, and at the very top if it is the first. */
  public void prepend(String name, String value) throws MalformedException {
    insert(Math.max(0, headers.indexOf(name, 0)), name, value);
  }

  /**
   * As {@link #prepend(String, String)}, for a value that the proxy has made, and that has no line
   * break.
   */
  public void prependOwn(HeaderName name, String value) {
    headers.insert(Math.max(0, headers.indexOf(name, 0)), name, name.text(), value);
    edited(name);
  }

  /** Adds headers in this order, ahead of the others of their name. */
  public void prependAll(String name, List<String> values) throws MalformedException {
    int index = Math.max(0, headers.indexOf(name, 0));
    for (String value : values) {
      insert(index++, name, value);
    }
  }

  /** Puts one header in the place of all that have its name. */
  public void replace(String name, String value) throws MalformedException {
    int index = Math.max(0, headers.indexOf(name, 0));
    insert(index, name, value);
    for (int at = headers.indexOf(name, index + 1); at >= 0; at = headers.indexOf(name, at)) {
      headers.remove(at);
    }
  }

  private void insert(int index, String name, String value) throws MalformedException {
    if (value.indexOf('\r') >= 0 || value.indexOf('\n') >= 0) {
      throw new MalformedException("Line break in " + name);
    }
    HeaderName known = HeaderName.of(name);
    headers.insert(index, known, name, value);
    edited(known);
  }

  public void remove(String name) {
    removeIf(name, value -> true);
  }

  /** Removes the headers of this name whose value, as {@link #headers} gives it, matches. */
  public void removeIf(String name, Predicate<String> value) {
    for (int at = headers.indexOf(name, 0); at >= 0; at = headers.indexOf(name, at)) {
      if (value.test(headers.value(at))) {
        headers.remove(at);
      } else {
        at++;
      }
    }
    edited(HeaderName.of(name));
  }

  @Override
  void edited(HeaderName name) {
    if (name == FROM) {
      from = null;
      fromTag = null;
    } else if (name == TO) {
      to = null;
      toTag = null;
    }
  }

  /**
   * Records in the top Via where the request came from (RFC 3261 section 18.2.1, and RFC 3581).
   *
   * @param sourceHost null if the Via needs no {@code received}
   */
  public void stamp(@Nullable String sourceHost, int sourcePort) {
    if (sourceHost != null || via().hasReceived()) {
      int index = headers.indexOf(VIA, 0);
      headers.remove(index);
      headers.insert(index, "Via", via().stamped(sourceHost, sourcePort));
    }
  }

  /** Changes the transport in the Via that we have added. */
  public void changeOwnVia(String from, String to) {
    String via = headers.value(headers.indexOf(VIA, 0));
    removeOwnVia();
    prependOwn(VIA, "SIP/2.0/" + to + via.substring("SIP/2.0/".length() + from.length()));
  }

  /** Removes the Via that we have added, which has a header to itself. */
  public void removeOwnVia() {
    headers.remove(headers.indexOf(VIA, 0));
  }

  /**
   * Returns a response (RFC 3261 section 8.2.6), with a To tag from {@code tags} unless To has one.
   */
  public byte[] response(int status, String reason, List<Header> more, ResponseTags tags) {
    MessageWriter response =
        startResponse(
            "SIP/2.0 " + status + " " + reason, hasToTag() ? "" : ";tag=" + tags.tagFor(this));
    for (Header header : more) {
      response.text(header.name()).text(": ").text(header.value()).endLine();
    }
    return response.withoutBody();
  }

  /** Returns a 100, which has no tag of ours and repeats Timestamp (RFC 3261 section 8.2.6.1). */
  public byte[] trying() {
    return startResponse("SIP/2.0 100 Trying", "").all(headers, TIMESTAMP).withoutBody();
  }

  private MessageWriter startResponse(String statusLine, String afterTo) {
    var response = new MessageWriter(USUAL_RESPONSE_BYTES);
    response.text(statusLine).endLine().all(headers, VIA).first(headers, FROM);
    if (has(TO)) {
      response.header(headers, headers.indexOf(TO, 0)).text(afterTo).endLine();
    }
    return response.first(headers, CALL_ID).first(headers, CSEQ);
  }

  /** Returns the ACK of a failure of this INVITE, which has our Via (RFC 3261 section 17.1.1.3). */
  public byte[] ack(SipResponse failure) {
    return hopByHop("ACK", failure.headers).withoutBody();
  }

  /** Returns the CANCEL of this INVITE, which has our Via (RFC 3261 section 9.1). */
  public byte[] cancel(List<String> reasons) {
    MessageWriter cancel = hopByHop("CANCEL", headers);
    reasons.forEach(reason -> cancel.text("Reason: ").text(reason).endLine());
    return cancel.withoutBody();
  }

  private MessageWriter hopByHop(String method, HeaderTable withTo) {
    return new MessageWriter(USUAL_RESPONSE_BYTES)
        .text(method + " " + uri + " SIP/2.0\r\n")
        .first(headers, VIA)
        .text("Max-Forwards: 70\r\n")
        .all(headers, ROUTE)
        .first(headers, FROM)
        .first(withTo, TO)
        .first(headers, CALL_ID)
        .text("CSeq: " + sequence() + " " + method + "\r\n");
  }
}
