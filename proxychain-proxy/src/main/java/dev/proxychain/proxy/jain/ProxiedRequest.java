package dev.proxychain.proxy.jain;

import dev.proxychain.Header;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.ResponseTags;
import dev.proxychain.jainsip.internal.JainRequest;
import dev.proxychain.jainsip.internal.Messages;
import dev.proxychain.proxy.message.HeldRequest;
import dev.proxychain.proxy.routing.RoutingDecision;
import gov.nist.core.NameValue;
import gov.nist.javax.sip.header.Via;
import gov.nist.javax.sip.message.SIPRequest;
import gov.nist.javax.sip.message.SIPResponse;
import gov.nist.javax.sip.parser.StringMsgParser;
import java.text.ParseException;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A request from {@link MessageReader}, as core's policy reads and edits it. */
final class ProxiedRequest extends ProxiedMessage implements HeldRequest<ProxiedRequest> {
  private final JainRequest view;
  private final long heapBytes;

  ProxiedRequest(SIPRequest request, long heapBytes) {
    this.heapBytes = heapBytes;
    this.view = new JainRequest(request);
  }

  @Override
  SIPRequest message() {
    return view.message();
  }

  @Override
  public ProxiedRequest copy() {
    return new ProxiedRequest((SIPRequest) message().clone(), heapBytes);
  }

  @Override
  public long heapBytes() {
    return heapBytes;
  }

  @Override
  public String method() {
    return view.method();
  }

  @Override
  public String requestUri() {
    return view.requestUri();
  }

  @Override
  public void requestUri(String uri) throws MalformedException {
    try {
      message().setRequestURI(new StringMsgParser().parseUrl(uri));
    } catch (ParseException | RuntimeException e) {
      throw new MalformedException("Malformed target URI");
    }
  }

  @Override
  public List<String> headers(String name) {
    return view.headers(name);
  }

  @Override
  public byte[] body() {
    return view.body();
  }

  @Override
  public void prepend(String name, String value) throws MalformedException {
    if (value.indexOf('\r') >= 0 || value.indexOf('\n') >= 0) {
      throw new MalformedException("Line break in " + name);
    }
    MessageReader.attach(message(), MessageReader.header(name, value), true);
  }

  @Override
  public void removeIf(String name, Predicate<String> value) {
    Messages.removeIf(message(), name, value);
  }

  @Override
  public boolean hasToTag() {
    return message().hasToTag();
  }

  @Override
  public void stamp(@Nullable String received, int port) {
    Via via = message().getTopmostVia();
    via.removeParameter(Via.RECEIVED);
    if (received != null) {
      via.setParameter(new NameValue(Via.RECEIVED, received));
    }
    if (via.hasParameter(Via.RPORT)) {
      via.setParameter(new NameValue(Via.RPORT, Integer.toString(port)));
    }
  }

  @Override
  public byte[] response(RoutingDecision.Reply reply, ResponseTags tags) {
    return Wire.encode(responseMessage(reply, tags));
  }

  /** Returns a 100, which repeats the request's Timestamp (RFC 3261 section 8.2.6.1). */
  SIPResponse trying() {
    SIPResponse response = message().createResponse(100, "Trying");
    for (String time : headers("Timestamp")) {
      MessageReader.attach(response, MessageReader.text("Timestamp", time), false);
    }
    return response;
  }

  SIPResponse responseMessage(RoutingDecision.Reply reply, ResponseTags tags) {
    SIPResponse response = message().createResponse(reply.status(), reply.reason());
    if (message().getTo() != null && message().getToTag() == null) {
      response.setToTag(tags.tagFor(this));
    }
    for (Header header : reply.headers()) {
      MessageReader.attach(response, MessageReader.text(header.name(), header.value()), false);
    }
    return response;
  }
}
