package dev.proxychain.servlet.internal;

import dev.proxychain.internal.chain.RequestBinding;
import dev.proxychain.internal.sip.MalformedException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import javax.servlet.sip.Address;
import javax.servlet.sip.ServletParseException;
import javax.servlet.sip.SipServletRequest;
import javax.servlet.sip.SipSession;
import javax.servlet.sip.URI;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of authenticating a session's first request. It is kept in the session, which may be
 * replicated.
 */
public sealed interface Standing extends Serializable {
  /** The attribute's name carries the format's version. */
  String ATTRIBUTE = "dev.proxychain.standing.1";

  /** The standings that need no details. */
  enum Plain implements Standing {
    /** The first request is waiting or was rejected, and the application has not seen it. */
    WITHHELD,
    /** The first request needed no authentication. */
    ADMITTED,
    /** The application vouches for the other end. */
    TRUSTED
  }

  /** An authenticated caller began the dialog, and is reached at this target by this route. */
  record Call(String account, String callerTag, String target, List<String> route)
      implements Standing {
    /** Returns the standing that an authenticated first request gives its session. */
    public static Standing begunBy(String account, SipServletRequest request)
        throws ServletParseException {
      Address contact = request.getAddressHeader("Contact");
      String target = contact == null || contact.isWildcard() ? "" : canonical(contact.getURI());
      return new Call(account, tagOf(request.getFrom()), target, uris(request, "Record-Route"));
    }

    /** Follows the caller to the Contact of an authenticated target refresh. */
    public Call after(SipServletRequest request) throws ServletParseException {
      Address contact = request.getAddressHeader("Contact");
      boolean refresh =
          List.of("INVITE", "UPDATE", "SUBSCRIBE", "NOTIFY", "REFER").contains(request.getMethod());
      return refresh && contact != null && !contact.isWildcard() && isFromCaller(request)
          ? new Call(account, callerTag, canonical(contact.getURI()), route)
          : this;
    }

    public boolean isFromCaller(SipServletRequest request) {
      return callerTag.equalsIgnoreCase(tagOf(request.getFrom()));
    }

    /** Tags alone can be swapped by anyone who knows them, so the destination counts too. */
    public boolean leadsOnlyToCaller(SipServletRequest request) throws ServletParseException {
      return callerTag.equals(tagOf(request.getTo()))
          && !isFromCaller(request)
          && !request.getMethod().equalsIgnoreCase("REGISTER")
          && target.equals(canonical(request.getRequestURI()))
          && route.equals(uris(request, "Route"));
    }

    private static String canonical(URI uri) {
      try {
        return RequestBinding.canonicalUri(uri.toString());
      } catch (MalformedException e) {
        return uri.toString();
      }
    }

    private static String tagOf(Address address) {
      return Objects.requireNonNullElse(address.getParameter("tag"), "");
    }

    private static List<String> uris(SipServletRequest request, String header)
        throws ServletParseException {
      List<String> uris = new ArrayList<>();
      request.getAddressHeaders(header).forEachRemaining(a -> uris.add(canonical(a.getURI())));
      return List.copyOf(uris);
    }
  }

  /** Returns null for a session that has ended, or that the adapter has not seen begin. */
  static @Nullable Standing of(@Nullable SipSession session) {
    return session != null
            && session.isValid()
            && session.getAttribute(ATTRIBUTE) instanceof Standing standing
        ? standing
        : null;
  }

  default void storeIn(SipSession session) {
    session.setAttribute(ATTRIBUTE, this);
  }
}
