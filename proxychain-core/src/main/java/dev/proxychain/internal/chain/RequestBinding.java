package dev.proxychain.internal.chain;

import dev.proxychain.RequestView;
import dev.proxychain.internal.bytes.Fields;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.NameAddress;
import dev.proxychain.internal.sip.RequestFields;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.internal.sip.Syntax;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;

/** The protocol's {@code D}, the hash that ties an answer to its request. */
public final class RequestBinding {
  private static final int USUAL_HEADER_BYTES = 320;

  private RequestBinding() {}

  public static byte[] of(RequestView request) throws MalformedException {
    return of(request, RequestFields.from(request), RequestFields.to(request));
  }

  /** For a caller that has parsed From and To already. */
  public static byte[] of(RequestView request, NameAddress from, NameAddress to)
      throws MalformedException {
    String expires = RequestFields.optional(request, "Expires");
    String referTo = RequestFields.optional(request, "Refer-To");
    byte[] body = request.body();
    return Fields.ofSize(USUAL_HEADER_BYTES + body.length)
        .text(request.method())
        .text(canonicalUri(request.requestUri()))
        .text(canonicalUri(from.uri()))
        .text(from.tag())
        .text(canonicalUri(to.uri()))
        .text(to.tag())
        .text(RequestFields.callId(request))
        .text(RequestFields.sequenceNumber(request))
        .text(contacts(request.headers("Contact")))
        .text(expires == null ? "" : Syntax.number(expires, "Expires"))
        .text(referTo == null ? "" : canonicalUri(NameAddress.parse(referTo).uri()))
        .bytes(body)
        .sha256();
  }

  private static String contacts(List<String> lines) throws MalformedException {
    List<NameAddress> contacts = NameAddress.parseAll(lines);
    if (contacts.size() == 1) {
      return contact(contacts.get(0));
    }
    var joined = new StringJoiner("\n");
    for (NameAddress contact : contacts) {
      joined.add(contact(contact));
    }
    return joined.toString();
  }

  private static String contact(NameAddress contact) throws MalformedException {
    if (contact.uri().equals("*")) {
      return "*";
    }
    String expires = contact.parameter("expires");
    String seconds = expires == null ? "" : Syntax.number(expires, "Contact expires");
    return canonicalUri(contact.uri()) + " " + seconds;
  }

  /** Returns the protocol's {@code uri(u)}, which survives what SIP stacks do to a URI. */
  public static String canonicalUri(String uri) throws MalformedException {
    int afterScheme = SipUri.requireAbsolute(uri) + 1;
    int afterUser = Math.max(afterScheme, uri.indexOf('@') + 1);
    int parameter = uri.indexOf(';', afterUser);
    // Most URIs are canonical as they stand.
    if (!Syntax.hasUpperCase(uri, 0, afterScheme)
        && !Syntax.hasUpperCase(uri, afterUser, uri.length())
        && (parameter < 0 || uri.indexOf(';', parameter + 1) < 0)) {
      return uri;
    }
    return Syntax.lowerCase(uri.substring(0, afterScheme))
        + uri.substring(afterScheme, afterUser)
        + sortParameters(Syntax.lowerCase(uri.substring(afterUser)));
  }

  private static String sortParameters(String text) {
    int question = text.indexOf('?');
    int end = question < 0 ? text.length() : question;
    if (text.indexOf(';') == text.lastIndexOf(';', end)) {
      return text;
    }
    String[] parts = text.substring(0, end).split(";", -1);
    // Code points sort as their UTF-8 bytes do; UTF-16 units would not.
    Arrays.sort(
        parts,
        1,
        parts.length,
        (one, other) -> Arrays.compare(one.codePoints().toArray(), other.codePoints().toArray()));
    return String.join(";", parts) + text.substring(end);
  }
}
