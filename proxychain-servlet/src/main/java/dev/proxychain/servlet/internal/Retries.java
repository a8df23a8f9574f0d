package dev.proxychain.servlet.internal;

import dev.proxychain.Header;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import javax.servlet.ServletException;
import javax.servlet.sip.Address;
import javax.servlet.sip.SipServletRequest;
import javax.servlet.sip.SipSession;

/** Rebuilds a challenged request. A session's next request keeps neither its body nor its route. */
public final class Retries {
  // The container writes these; the body's are set with the body.
  private static final Set<String> NOT_COPIED =
      Set.of(
          "via",
          "from",
          "to",
          "call-id",
          "cseq",
          "route",
          "record-route",
          "path",
          "contact",
          "content-length",
          "content-type");

  private Retries() {}

  /** Returns the request with the next CSeq, and without the credentials that were added to it. */
  public static SipServletRequest copy(
      SipServletRequest original, SipSession session, List<Header> added)
      throws ServletException, IOException {
    SipServletRequest retry = session.createRequest(original.getMethod());
    retry.setRequestURI(original.getRequestURI());
    if (retry.getHeader("Route") == null) {
      List<Address> route = new ArrayList<>();
      original.getAddressHeaders("Route").forEachRemaining(route::add);
      Collections.reverse(route);
      route.forEach(retry::pushRoute);
    }
    List<String> names = new ArrayList<>();
    original.getHeaderNames().forEachRemaining(names::add);
    for (String name : names.stream().distinct().toList()) {
      if (isCopied(name, original)) {
        List<String> values = Headers.values(original, name);
        // Ours were added last.
        long ours = added.stream().filter(header -> header.name().equalsIgnoreCase(name)).count();
        retry.removeHeader(name);
        values.stream()
            .limit(values.size() - ours)
            .forEach(value -> Headers.append(retry, name, value));
      }
    }
    byte[] body = original.getRawContent();
    if (body != null && body.length > 0) {
      retry.setContent(body, original.getHeader("Content-Type"));
    }
    Collections.list(original.getAttributeNames())
        .forEach(name -> retry.setAttribute(name, original.getAttribute(name)));
    return retry;
  }

  private static boolean isCopied(String name, SipServletRequest request) {
    return !NOT_COPIED.contains(name.toLowerCase(Locale.ROOT))
        || (name.equalsIgnoreCase("Contact") && request.getMethod().equals("REGISTER"));
  }
}
