package dev.proxychain.jainsip.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.Arrival;
import dev.proxychain.Authenticator;
import dev.proxychain.RequestView;
import dev.proxychain.Verdict;
import dev.proxychain.internal.credential.Internals;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.NameAddress;
import dev.proxychain.internal.sip.ResponseTags;
import dev.proxychain.internal.table.Weighed;
import gov.nist.javax.sip.header.AddressParametersHeader;
import gov.nist.javax.sip.header.SIPHeader;
import gov.nist.javax.sip.message.SIPRequest;
import gov.nist.javax.sip.message.SIPResponse;
import gov.nist.javax.sip.stack.MessageChannel;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import javax.sip.message.Request;
import org.jspecify.annotations.Nullable;

/**
 * A JAIN-SIP request as core reads it. It shows the headers as the stack will write them, which is
 * what the application and the next hop see. {@link AuthHeaderParser#install} must have run before
 * the request was parsed.
 */
public final class JainRequest implements RequestView, Weighed {
  private static final byte[] NO_BODY = {};
  // The compact forms that JAIN-SIP takes for headers of their own.
  private static final Map<String, String> UNALIASED =
      Map.of("Identity", "y", "Identity-Info", "n");
  private static final List<String> CREDENTIALS =
      List.of(AuthHeader.PROXY_AUTHORIZATION, AuthHeader.AUTHORIZATION);

  private static final List<String> ADDRESSES = List.of("From", "To", "Contact", "Refer-To");

  private final SIPRequest request;

  public JainRequest(Request request) {
    this.request = (SIPRequest) request;
  }

  public SIPRequest message() {
    return request;
  }

  @Override
  public String method() {
    return request.getMethod();
  }

  @Override
  public String requestUri() {
    return request.getRequestURI().toString();
  }

  @Override
  public List<String> headers(String name) {
    List<String> values = new ArrayList<>(2);
    collect(name, values);
    UNALIASED.forEach(
        (longName, compactName) -> {
          if (longName.equalsIgnoreCase(name)) {
            collect(compactName, values);
          }
        });
    return values;
  }

  private void collect(String name, List<String> values) {
    for (Iterator<SIPHeader> headers = request.getHeaders(name); headers.hasNext(); ) {
      values.add(headers.next().getHeaderValue().trim());
    }
  }

  @Override
  public byte[] body() {
    byte[] body = request.getRawContent();
    return body == null ? NO_BODY : body;
  }

  /** Returns where a received request's packets came from, whatever its Via says. */
  public InetSocketAddress source() {
    return isDatagram()
        ? new InetSocketAddress(
            request.getPeerPacketSourceAddress(), request.getPeerPacketSourcePort())
        : new InetSocketAddress(request.getRemoteAddress(), request.getRemotePort());
  }

  /** Returns whether a received request came over UDP, whatever its Via says. */
  public boolean isDatagram() {
    return !((MessageChannel) request.getMessageChannel()).isReliable();
  }

  /** Describes a received request. Do not change the request until its verdict is in. */
  public Arrival arrival() {
    Arrival arrival = Arrival.from(source());
    return isDatagram() ? arrival.asDatagram(this::encode) : arrival;
  }

  @Override
  public long heapBytes() {
    return Weighed.whenParsed(encode());
  }

  // Not encodeAsBytes, which rewrites the Via; not encode, which reads the body as text.
  private ByteBuffer encode() {
    byte[] head = request.encodeMessage(new StringBuilder(1024)).toString().getBytes(UTF_8);
    byte[] body = body();
    return ByteBuffer.allocate(head.length + body.length).put(head).put(body).flip();
  }

  /**
   * Returns a 400 if the stack has set aside a header that authentication covers. Otherwise anyone
   * could remove a Contact from a request in flight by making it unreadable to JAIN-SIP alone. So
   * too if core and the application would find different addresses in one header.
   */
  public Verdict.@Nullable Refused defect() {
    for (Iterator<String> lines = request.getUnrecognizedHeaders(); lines.hasNext(); ) {
      BoundHeader header = BoundHeader.ofLine(lines.next());
      if (header != null) {
        boolean repeated = header.standsOnce() && request.getHeader(header.longName()) != null;
        return new Verdict.Refused(
            400, (repeated ? "Repeated " : "Malformed ") + header.longName() + " header");
      }
    }
    for (String name : ADDRESSES) {
      for (Iterator<SIPHeader> headers = request.getHeaders(name); headers.hasNext(); ) {
        if (headers.next() instanceof AddressParametersHeader header && isAmbiguous(header)) {
          return new Verdict.Refused(400, "Ambiguous " + name + " header");
        }
      }
    }
    return null;
  }

  /**
   * Core reads the text that JAIN-SIP writes, and an application reads JAIN-SIP's objects. They can
   * differ, since it quotes a display name without escaping a backslash at its end.
   */
  private static boolean isAmbiguous(AddressParametersHeader header) {
    if (header.getAddress().isWildcard()) {
      return false;
    }
    try {
      NameAddress read = NameAddress.parse(header.getHeaderValue());
      return !read.uri().equals(header.getAddress().getURI().toString())
          || !Objects.equals(read.parameter("tag"), header.getParameter("tag", false))
          || !Objects.equals(read.parameter("expires"), header.getParameter("expires", false));
    } catch (MalformedException e) {
      // Core vouches for nothing in such a header, and refuses the request where that matters.
      return false;
    }
  }

  /** Returns the {@link #defect} if there is one, and otherwise the authenticator's verdict. */
  public CompletableFuture<Verdict> authenticate(
      Authenticator authenticator, Arrival arrival, Executor executor) {
    Verdict.Refused defect = defect();
    return defect == null
        ? authenticator.authenticate(this, arrival, executor)
        : CompletableFuture.completedFuture(
            Internals.get().refuseMalformed(authenticator, this, arrival, defect));
  }

  /** Removes the credentials for the authenticator's realm, and leaves the rest in order. */
  public void removeOwnCredentials(Authenticator authenticator) {
    for (String name : CREDENTIALS) {
      Messages.removeIf(request, name, authenticator::isOwnCredentials);
    }
  }

  /** Returns the response that a rejection calls for. */
  public SIPResponse response(Verdict.Rejection rejection, ResponseTags tags) {
    SIPResponse response = response(rejection.status(), rejection.reason(), tags);
    rejection.headers().forEach(header -> Messages.add(response, header));
    return response;
  }

  /** Returns a response whose ACK {@code tags} will recognise, unless To had a tag already. */
  public SIPResponse response(int status, String reason, ResponseTags tags) {
    SIPResponse response = request.createResponse(status, reason);
    if (request.getToTag() == null) {
      response.setToTag(tags.tagFor(this));
    }
    return response;
  }
}
