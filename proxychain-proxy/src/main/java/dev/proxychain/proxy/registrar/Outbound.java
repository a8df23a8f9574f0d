package dev.proxychain.proxy.registrar;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.NameAddress;
import dev.proxychain.internal.sip.RequestFields;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.proxy.message.HeaderName;
import dev.proxychain.proxy.message.SipRequest;
import java.util.List;

/** The rules of RFC 5626 for a REGISTER, by which a device keeps several flows. */
public final class Outbound {
  static final String TAG = "outbound";

  private Outbound() {}

  /** Returns whether an edge's Path must say {@code ob} (section 5.1). */
  public static boolean needsMarkInPath(SipRequest register) throws MalformedException {
    for (NameAddress contact : NameAddress.parseAll(register.headers(HeaderName.CONTACT))) {
      if (contact.parameter("reg-id") != null) {
        return !register.hasSecondVia();
      }
    }
    return false;
  }

  static boolean isSupported(SipRequest register) throws MalformedException {
    return RequestFields.optionTags(register, "Supported").stream().anyMatch(TAG::equalsIgnoreCase);
  }

  /** Returns whether the device wants these bindings to be flows, and the answer to say so. */
  static boolean isAskedFor(SipRequest register, List<Binding> requested)
      throws MalformedException {
    int lasting = 0;
    boolean numbered = false;
    for (Binding binding : requested) {
      if (binding.expiresAtMillis() > 0) {
        lasting++;
        numbered |= !binding.regId().isEmpty();
      }
    }
    if (numbered && lasting > 1) {
      throw new MalformedException("A Contact with reg-id stands alone");
    }
    return numbered && isSupported(register);
  }

  /** Returns whether the first hop keeps the flow: this proxy, or one whose Path says so. */
  static boolean isPossible(SipRequest register, List<String> path) throws MalformedException {
    if (!register.hasSecondVia()) {
      return true;
    }
    // Each proxy puts its Path on top, so the first hop's is the last.
    List<NameAddress> hops = NameAddress.parseAll(path);
    return !hops.isEmpty() && SipUri.parse(hops.get(hops.size() - 1).uri()).parameter("ob") != null;
  }
}
