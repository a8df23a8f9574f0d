package dev.proxychain.internal.verify;

import dev.proxychain.RequestView;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.NameAddress;
import dev.proxychain.internal.sip.RequestFields;
import dev.proxychain.internal.sip.SipUri;
import java.net.InetSocketAddress;

/**
 * A request whose addresses are well formed. They are read before any credentials, so that a
 * request which earns a 400 spends nothing.
 *
 * @param subject the address that the user must be entitled to
 */
public record Inbound(
    RequestView request,
    InetSocketAddress source,
    NameAddress from,
    NameAddress to,
    SipUri subject,
    boolean hasToTag) {

  public static Inbound read(RequestView request, InetSocketAddress source)
      throws MalformedException {
    NameAddress from = RequestFields.from(request);
    NameAddress to = RequestFields.to(request);
    SipUri subject = SipUri.parse((isRegister(request) ? to : from).uri());
    return new Inbound(request, source, from, to, subject, !to.tag().isEmpty());
  }

  private static boolean isRegister(RequestView request) {
    // SIP methods are case-sensitive, but some registrars are not.
    return request.method().equalsIgnoreCase("REGISTER");
  }

  public boolean isRegister() {
    return isRegister(request);
  }

  /** Returns the subject as it was written. */
  public String subjectUri() {
    return (isRegister() ? to : from).uri();
  }
}
