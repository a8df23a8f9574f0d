package dev.proxychain.testing.conformance;

import dev.proxychain.testing.TextRequest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The requests that follow from an earlier one (RFC 3261 sections 9.1, 12.2.1 and 17.1.1.3). */
public final class Dialogs {
  private Dialogs() {}

  /** Returns the request with the next CSeq and a new branch, as after a challenge. */
  public static TextRequest retry(TextRequest request) {
    long sequence = sequenceOf(request);
    return UdpPeer.withNewBranch(
        request.replace("CSeq: " + sequence + " ", "CSeq: " + (sequence + 1) + " "));
  }

  public static TextRequest cancel(TextRequest invite) {
    return sameTransaction("CANCEL", invite, first(invite, "To"));
  }

  public static TextRequest ackOfFailure(TextRequest invite, WireMessage response) {
    return sameTransaction("ACK", invite, response.header("To"));
  }

  /** Returns the caller's request in the dialog that {@code ok} set up. */
  public static TextRequest fromCaller(
      String method, long sequence, TextRequest invite, WireMessage ok) {
    List<String> route = new ArrayList<>(ok.items("Record-Route"));
    Collections.reverse(route);
    TextRequest request =
        build(method, targetOf(ok), invite, ok.header("To"), sequence, route)
            .with("Contact", first(invite, "Contact"));
    return UdpPeer.withNewBranch(request);
  }

  /** Returns the request of a callee that answered {@code invite} with {@link UdpPeer#respond}. */
  public static TextRequest fromCallee(
      String method, long sequence, WireMessage invite, UdpPeer callee) {
    TextRequest fresh = callee.request(method, "peer");
    TextRequest origin =
        fresh
            .replace(first(fresh, "From"), invite.header("To") + ";tag=peer")
            .replace("Call-ID: " + first(fresh, "Call-ID"), "Call-ID: " + invite.header("Call-ID"));
    return build(
        method,
        targetOf(invite),
        origin,
        invite.header("From"),
        sequence,
        invite.items("Record-Route"));
  }

  public static long sequenceOf(TextRequest request) {
    String value = first(request, "CSeq");
    return Long.parseLong(value.substring(0, value.indexOf(' ')));
  }

  private static TextRequest sameTransaction(String method, TextRequest invite, String to) {
    return build(
        method, invite.requestUri(), invite, to, sequenceOf(invite), invite.headers("Route"));
  }

  private static TextRequest build(
      String method, String uri, TextRequest origin, String to, long sequence, List<String> route) {
    List<String> lines = new ArrayList<>();
    lines.add(method + " " + uri + " SIP/2.0");
    lines.add("Via: " + first(origin, "Via"));
    route.forEach(hop -> lines.add("Route: " + hop));
    lines.add("Max-Forwards: 70");
    lines.add("From: " + first(origin, "From"));
    lines.add("To: " + to);
    lines.add("Call-ID: " + first(origin, "Call-ID"));
    lines.add("CSeq: " + sequence + " " + method);
    lines.add("Content-Length: 0\r\n\r\n");
    return new TextRequest(String.join("\r\n", lines));
  }

  private static String targetOf(WireMessage message) {
    String contact = message.header("Contact");
    return contact.substring(contact.indexOf('<') + 1, contact.indexOf('>'));
  }

  private static String first(TextRequest request, String name) {
    return request.headers(name).get(0);
  }
}
