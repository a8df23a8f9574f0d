package dev.proxychain.internal.verify;

import dev.proxychain.RequestView;
import dev.proxychain.internal.directory.NumberRange;
import dev.proxychain.internal.directory.Realms;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.NameAddress;
import dev.proxychain.internal.sip.Realm;
import dev.proxychain.internal.sip.RequestFields;
import dev.proxychain.internal.sip.SipUri;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses the realm in which a request is challenged and checked. */
public final class RealmChoice {
  private RealmChoice() {}

  /**
   * Returns the realm of the subject's domain. An anonymous caller, a number, or a PBX that writes
   * its own address names none, and then the rest of the request decides.
   */
  public static Realm of(RequestView request, SipUri subject, Realms realms)
      throws MalformedException {
    if (!realms.hasSeveral()) {
      return realms.defaultRealm();
    }
    Realm realm = realms.withDomain(subject.host());
    if (realm == null) {
      realm = ofCredentials(request, realms);
    }
    if (realm == null) {
      realm = ofNumber(subject, realms);
    }
    if (realm == null) {
      realm = ofPreferredIdentity(request, realms);
    }
    return realm != null ? realm : ofDestination(request, subject, realms);
  }

  private static @Nullable Realm ofCredentials(RequestView request, Realms realms)
      throws MalformedException {
    for (AuthHeader header : Claims.credentialsIn(request)) {
      String name = header.optional("realm");
      Realm realm = name == null ? null : realms.named(name);
      if (realm != null) {
        return realm;
      }
    }
    return null;
  }

  private static @Nullable Realm ofPreferredIdentity(RequestView request, Realms realms)
      throws MalformedException {
    List<NameAddress> hints = NameAddress.parseAll(request.headers("P-Preferred-Identity"));
    if (hints.isEmpty()) {
      return null;
    }
    SipUri preferred = SipUri.parse(hints.get(0).uri());
    Realm realm = realms.withDomain(preferred.host());
    return realm != null ? realm : ofNumber(preferred, realms);
  }

  private static @Nullable Realm ofNumber(SipUri address, Realms realms) {
    String owner = realms.directory().ownerOf(NumberRange.numberIn(address.dialled()));
    return owner == null ? null : realms.of(owner);
  }

  private static Realm ofDestination(RequestView request, SipUri subject, Realms realms)
      throws MalformedException {
    // The default realm's phones may write the server's own address in From.
    if (realms.defaultRealm().hasHost(subject.host())) {
      return realms.defaultRealm();
    }
    Realm realm = realms.withDomain(SipUri.parse(request.requestUri()).host());
    if (realm == null) {
      realm = realms.withDomain(SipUri.parse(RequestFields.to(request).uri()).host());
    }
    return realm != null ? realm : realms.defaultRealm();
  }
}
