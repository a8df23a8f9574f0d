package dev.proxychain.proxy.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.Header;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.RequestFields;
import dev.proxychain.internal.sip.ResponseTags;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.internal.table.Weighed;
import dev.proxychain.proxy.routing.RoutingDecision;
import java.nio.ByteBuffer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A request that is read in place. */
public final class SipRequest extends SipMessage implements HeldRequest<SipRequest> {
  private static final ByteBuffer NO_BODY = ByteBuffer.allocate(0);
  private static final Field NO_LENGTH = Field.of("Content-Length", "0");

  // The fields are views of it, so all of it stays on the heap whatever is removed.
  private final ByteBuffer received;
  private final String method;
  private String uri;

  SipRequest(
      ByteBuffer received,
      String method,
      String uri,
      ByteBuffer firstLine,
      Head head,
      Via via,
      long sequence,
      ByteBuffer content,
      @Nullable String problem) {
    super(firstLine, head, via, sequence, content, problem);
    this.received = received;
    this.method = method;
    this.uri = uri;
  }

  @Override
  public SipRequest copy() {
    return new SipRequest(
        received, method, uri, firstLine, head.copy(), via, sequence(), content, problem());
  }

  @Override
  public String method() {
    return method;
  }

  @Override
  public String requestUri() {
    return uri;
  }

  @Override
  public void requestUri(String uri) throws MalformedException {
    SipUri.requireAbsolute(uri);
    this.uri = uri;
    firstLine = ByteBuffer.wrap((method + " " + uri + " SIP/2.0").getBytes(UTF_8));
  }

  @Override
  public byte[] body() {
    byte[] body = new byte[content.remaining()];
    content.get(content.position(), body);
    return body;
  }

  @Override
  public long heapBytes() {
    return Weighed.whenParsed(received);
  }

  @Override
  public boolean hasToTag() {
    try {
      return !RequestFields.to(this).tag().isEmpty();
    } catch (MalformedException e) {
      // The policy refuses it.
      return false;
    }
  }

  @Override
  public void prepend(String name, String value) throws MalformedException {
    head.prepend(name, oneLine(name, value));
  }

  @Override
  public void replace(String name, String value) throws MalformedException {
    if (head.first(name) != null && !head.repeats(name)) {
      head.replaceFirst(name, oneLine(name, value));
    } else {
      HeldRequest.super.replace(name, value);
    }
  }

  private static String oneLine(String name, String value) throws MalformedException {
    if (value.indexOf('\r') >= 0 || value.indexOf('\n') >= 0) {
      throw new MalformedException("Line break in " + name);
    }
    return value;
  }

  @Override
  public void removeIf(String name, Predicate<String> value) {
    head.removeIf(name, value);
  }

  @Override
  public void stamp(@Nullable String received, int port) {
    String stamped = via.stamped(received, port);
    if (stamped != null) {
      head.replaceFirst("Via", stamped);
    }
  }

  /** Removes the Via that we have added, which has a header to itself. */
  @Override
  public void removeTopVia() {
    head.replaceFirst("Via", null);
  }

  @Override
  public byte[] response(RoutingDecision.Reply reply, ResponseTags tags) {
    var answer = new Head();
    answer.appendAll("Via", head);
    echo("From", answer);
    Field to = head.first("To");
    if (to != null) {
      answer.append(hasToTag() ? to : to.plus(";tag=" + tags.tagFor(this)));
    }
    echo("Call-ID", answer);
    echo("CSeq", answer);
    for (Header header : reply.headers()) {
      answer.append(Field.of(header.name(), header.value()));
    }
    answer.append(NO_LENGTH);
    String statusLine = "SIP/2.0 " + reply.status() + " " + reply.reason();
    return answer.encode(ByteBuffer.wrap(statusLine.getBytes(UTF_8)), NO_BODY);
  }

  private void echo(String name, Head answer) {
    Field field = head.first(name);
    if (field != null) {
      answer.append(field);
    }
  }
}
