package dev.proxychain.internal.verify;

import dev.proxychain.RealmChooser;
import dev.proxychain.RequestView;
import dev.proxychain.SipAddress;
import dev.proxychain.internal.directory.Realms;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.NameAddress;
import dev.proxychain.internal.sip.Realm;
import dev.proxychain.internal.sip.RequestFields;
import dev.proxychain.internal.sip.SipUri;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * A request whose addresses are well formed. They are read before any credentials, so that a
 * request which earns a 400 spends nothing.
 *
 * @param subject the address that the user must be entitled to
 */
public record InboundRequest(
    RequestView request,
    InetSocketAddress source,
    NameAddress from,
    NameAddress to,
    SipUri subject,
    Realm realm,
    boolean hasToTag) {

  /** Takes the realm if the caller knows it, and the application's chooser if it has one. */
  public static InboundRequest read(
      RequestView request,
      InetSocketAddress source,
      Realms realms,
      @Nullable Realm known,
      @Nullable RealmChooser chooser)
      throws MalformedException {
    NameAddress from = RequestFields.from(request);
    NameAddress to = RequestFields.to(request);
    String subjectUri = (isRegister(request) ? to : from).uri();
    SipUri subject = SipUri.parse(subjectUri);
    Realm realm = known;
    if (realm == null && chooser != null) {
      realm =
          chooser
              .realmOf(address(subjectUri, subject), request, source)
              .map(realms::named)
              .orElse(null);
    }
    if (realm == null) {
      realm = RealmChoice.of(request, subject, realms);
    }
    return new InboundRequest(request, source, from, to, subject, realm, !to.tag().isEmpty());
  }

  private static boolean isRegister(RequestView request) {
    // SIP methods are case-sensitive, but some registrars are not.
    return request.method().equalsIgnoreCase("REGISTER");
  }

  public boolean isRegister() {
    return isRegister(request);
  }

  /** Returns the subject as applications see it. */
  public SipAddress subjectAddress() {
    return address(subjectUri(), subject);
  }

  private static SipAddress address(String written, SipUri parsed) {
    return new SipAddress(written, parsed.user(), parsed.host());
  }

  /** Returns the subject as it was written. */
  public String subjectUri() {
    return (isRegister() ? to : from).uri();
  }
}
