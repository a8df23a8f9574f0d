package dev.proxychain.examples.samples.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import gov.nist.javax.sip.header.Via;
import gov.nist.javax.sip.message.SIPMessage;
import gov.nist.javax.sip.message.SIPRequest;
import gov.nist.javax.sip.message.SIPResponse;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import javax.crypto.KeyGenerator;
import javax.crypto.Mac;
import javax.sip.address.SipURI;
import javax.sip.header.RouteHeader;
import org.jspecify.annotations.Nullable;

/**
 * Signs what the proxy writes into Record-Route and Via, so that it can trust the addresses that
 * come back in them and needs no table of dialogs. The key lasts as long as the process.
 */
final class Tokens {
  /** The URI parameter of Record-Route that holds a {@link #dialogToken}. */
  static final String PARAMETER = "dialog";

  private static final String ALGORITHM = "HmacSHA256";
  private static final int SIGNATURE_BYTES = 16;

  /** Where a request goes inside a dialog. */
  record DialogRoute(Peer nextHop, boolean toCaller) {}

  private final Mac mac;

  Tokens() {
    try {
      mac = Mac.getInstance(ALGORITHM);
      mac.init(KeyGenerator.getInstance(ALGORITHM).generateKey());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every JDK has " + ALGORITHM, e);
    }
  }

  /** Returns {@code CALLER.CALLEE.SIGNATURE}, which is good for this request's dialog only. */
  String dialogToken(SIPRequest request, Peer caller, Peer callee) {
    String ends = encode(caller) + "." + encode(callee);
    return ends + "." + signDialog(request, request.getFromTag(), ends);
  }

  /** Returns null unless the request has a To tag, and its dialog's token in the first Route. */
  @Nullable DialogRoute readRoute(SIPRequest request) {
    String[] parts = firstToken(request).split("\\.", -1);
    if (request.getToTag() == null || parts.length != 3) {
      return null;
    }
    // The caller's tag was signed. It is in From or in To, depending on who is sending.
    String ends = parts[0] + "." + parts[1];
    if (same(parts[2], signDialog(request, request.getFromTag(), ends))) {
      return new DialogRoute(decode(parts[1]), false);
    }
    if (same(parts[2], signDialog(request, request.getToTag(), ends))) {
      return new DialogRoute(decode(parts[0]), true);
    }
    return null;
  }

  /** Removes the Route that {@link #readRoute} accepted, and its twin for another transport. */
  static void removeOwnRoutes(SIPRequest request) {
    String token = firstToken(request);
    while (request.hasHeader(RouteHeader.NAME) && firstToken(request).equals(token)) {
      request.removeFirst(RouteHeader.NAME);
    }
  }

  /**
   * Returns the branch to put above a message's top Via. It is the same for a retransmission, a
   * CANCEL and the ACK of a failure (RFC 3261 16.11), and it covers where the response will go.
   */
  String branch(SIPMessage message) {
    Via via = message.getTopmostVia();
    return "z9hG4bK"
        + sign(
            "branch",
            via.getTransport(),
            via.getReceived(),
            via.getParameter(Via.RPORT),
            via.getBranch(),
            message.getCallId().getCallId(),
            Long.toString(message.getCSeq().getSeqNumber()));
  }

  /** Returns what an INVITE shares with its CANCEL and with the ACK of its failure. */
  String inviteKey(SIPRequest request) {
    return sign("invite", branch(request), request.getRequestURI().toString());
  }

  /** Removes the top Via, and returns whether this proxy put it above the one that remains. */
  boolean removeOwnVia(SIPResponse response) {
    String branch = String.valueOf(response.getTopmostVia().getBranch());
    response.removeFirst(Via.NAME);
    return response.getTopmostVia() != null && same(branch, branch(response));
  }

  /** Returns the To tag for the proxy's own responses to a request. */
  String toTag(SIPRequest request) {
    return sign("tag", request.getCallId().getCallId(), request.getFromTag());
  }

  private String signDialog(SIPRequest request, @Nullable String callerTag, String ends) {
    return sign("dialog", request.getCallId().getCallId(), callerTag, ends);
  }

  private synchronized String sign(@Nullable String... fields) {
    for (String field : fields) {
      // With its length, so that text cannot be moved from one field to the next.
      mac.update((field == null ? "-" : field.length() + ":" + field).getBytes(UTF_8));
    }
    return HexFormat.of().formatHex(mac.doFinal(), 0, SIGNATURE_BYTES);
  }

  private static boolean same(String given, String expected) {
    return MessageDigest.isEqual(expected.getBytes(UTF_8), given.getBytes(UTF_8));
  }

  private static String firstToken(SIPRequest request) {
    return request.getHeader(RouteHeader.NAME) instanceof RouteHeader route
            && route.getAddress().getURI() instanceof SipURI uri
        ? requireNonNullElse(uri.getParameter(PARAMETER), "")
        : "";
  }

  private static String encode(Peer peer) {
    String address = HexFormat.of().formatHex(peer.address().getAddress().getAddress());
    return peer.transport() + "-" + address + "-" + peer.port();
  }

  private static Peer decode(String signed) {
    String[] parts = signed.split("-", -1);
    try {
      InetAddress address = InetAddress.getByAddress(HexFormat.of().parseHex(parts[1]));
      return new Peer(parts[0], new InetSocketAddress(address, Integer.parseInt(parts[2])));
    } catch (UnknownHostException e) {
      throw new IllegalStateException("A signed address has 4 or 16 bytes", e);
    }
  }
}
