package dev.proxychain.proxy.routing;

import dev.proxychain.RequestView;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.NameAddress;
import dev.proxychain.internal.sip.RequestFields;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.internal.sip.Syntax;
import java.util.List;

/**
 * The fields of a request that routing reads, each read once and checked (RFC 3261 section 16.3).
 *
 * @param fromTag empty if there is none, as is {@code toTag}
 * @param via the parts of the top Via, split at its semicolons
 */
record Envelope(
    String method,
    SipUri from,
    SipUri to,
    String fromTag,
    String toTag,
    String callId,
    String sequence,
    List<String> via) {

  static Envelope read(RequestView request) throws MalformedException {
    NameAddress from = RequestFields.from(request);
    NameAddress to = RequestFields.to(request);
    String sequence = RequestFields.sequenceNumber(request);
    String cseq = RequestFields.required(request, "CSeq");
    if (!cseq.replace('\t', ' ').endsWith(" " + request.method())) {
      throw new MalformedException("CSeq names another method");
    }
    List<String> vias = request.headers("Via");
    if (vias.isEmpty()) {
      throw new MalformedException("Missing Via header");
    }
    return new Envelope(
        request.method(),
        SipUri.parse(from.uri()),
        SipUri.parse(to.uri()),
        from.tag(),
        to.tag(),
        RequestFields.callId(request),
        sequence,
        Syntax.split(Syntax.split(vias.get(0), ',').get(0), ';'));
  }

  /** Returns the value of a header that counts something, or {@code absent}. */
  static int count(RequestView request, String name, int absent) throws MalformedException {
    String value = RequestFields.optional(request, name);
    if (value == null) {
      return absent;
    }
    String digits = Syntax.number(value, name);
    if (digits.length() > 9) {
      throw new MalformedException(name + " is out of range");
    }
    return Integer.parseInt(digits);
  }

  boolean is(String method) {
    return this.method.equals(method);
  }

  /** Returns whether it is an ACK or a CANCEL, which follow an INVITE and cannot be challenged. */
  boolean followsInvite() {
    return is("ACK") || is("CANCEL");
  }

  boolean hasToTag() {
    return !toTag.isEmpty();
  }

  /** Returns a parameter of the top Via, which is empty if it is absent. */
  String viaParameter(String name) {
    for (int n = 1; n < via.size(); n++) {
      String parameter = via.get(n);
      int equals = parameter.indexOf('=');
      if (equals >= name.length() && parameter.substring(0, equals).trim().equalsIgnoreCase(name)) {
        return parameter.substring(equals + 1).trim();
      }
    }
    return "";
  }
}
