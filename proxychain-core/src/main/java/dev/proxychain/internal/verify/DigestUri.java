package dev.proxychain.internal.verify;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.Realm;
import dev.proxychain.internal.sip.SipUri;

/**
 * How far Digest's {@code uri} may differ from the Request-URI.
 *
 * <p>RFC 3261 section 22.4 and RFC 8760 section 2.6 let the two differ if the server is willing to
 * take requests for the first. We are the first hop, so nobody has retargeted the request: a {@code
 * uri} that names another user means that the request was altered.
 */
final class DigestUri {
  private DigestUri() {}

  static boolean fits(String digestUri, String requestUri, Realm realm) throws MalformedException {
    if (digestUri.equals(requestUri)) {
      return true;
    }
    SipUri signed = SipUri.parse(digestUri);
    SipUri target = SipUri.parse(requestUri);
    boolean namesThisServer = signed.user().isEmpty() && realm.hasHost(signed.host());
    return namesThisServer
        || (realm.sameAddress(signed, target) && samePlace(signed, target, realm));
  }

  // Outside our own hosts, a port or maddr decides where the request goes.
  private static boolean samePlace(SipUri signed, SipUri target, Realm realm) {
    if (target.parameter("maddr") != null) {
      return signed.equals(target);
    }
    return realm.hasHost(target.host()) || portOf(signed) == portOf(target);
  }

  private static int portOf(SipUri uri) {
    return uri.port() != 0 ? uri.port() : uri.scheme().equals("sips") ? 5061 : 5060;
  }
}
