package dev.proxychain.proxy.call;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.NameAddress;
import dev.proxychain.internal.sip.Syntax;
import dev.proxychain.proxy.message.HeaderName;
import dev.proxychain.proxy.message.SipMessage;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.message.SipResponse;
import dev.proxychain.proxy.routing.Admission;
import dev.proxychain.proxy.token.DialogTokens;
import dev.proxychain.proxy.transport.Flow;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What it takes to recognise an answered call's later requests, and to send a BYE to each side in
 * the other's name (RFC 3261 section 12). Headers stay text until they are needed.
 */
public final class Dialog {
  private static final int MAX_CONTACT = 1024;
  private static final long MAX_SEQUENCE = 0xffff_ffffL;
  private static final int BYTES_PER_STRING = 48;

  /**
   * A BYE that has yet to be routed.
   *
   * @param routes as the side that it stands in for would send them, so ours come first
   * @param source that side's flow
   * @param destination the other side's flow when the call was answered
   */
  public record Bye(
      String requestUri,
      List<String> routes,
      String from,
      String to,
      String callId,
      long sequence,
      Flow source,
      Flow destination) {}

  /** One end of the call. */
  static final class Side {
    private final String address;
    private final String tag;
    private final Flow flow;
    private String contact = "";
    private long sequence;

    private Side(String address, Flow flow) {
      this.address = address;
      this.tag = tagIn(address);
      this.flow = flow;
    }

    /** A call whose To cannot be read still counts, though no request will match it. */
    private static String tagIn(String address) {
      try {
        return NameAddress.parse(address).tag();
      } catch (MalformedException e) {
        return "";
      }
    }

    /** A BYE must have a higher CSeq than all that its side has sent. */
    void onRequest(SipRequest request) {
      sequence = Math.max(sequence, request.sequence());
    }

    void refreshTarget(SipMessage message) {
      String latest = message.first(HeaderName.CONTACT);
      if (latest != null && latest.length() <= MAX_CONTACT) {
        contact = latest;
      }
    }

    private String target() throws MalformedException {
      return NameAddress.parse(contact.isEmpty() ? address : contact).uri();
    }
  }

  final Side caller;
  final Side callee;
  private final String callId;
  // Record-Route as the callee got it, which starts with ours, and as it came back.
  private final List<String> sentRoutes;
  private final List<String> answeredRoutes;

  Dialog(SipRequest sent, SipResponse ok, Flow callersFlow, Flow calleesFlow) {
    String to = requireNonNullElse(ok.first(HeaderName.TO), "");
    this.callId = sent.callId();
    this.caller = new Side(requireNonNull(sent.first(HeaderName.FROM)), callersFlow);
    this.callee = new Side(to, calleesFlow);
    // An INVITE that came with a To tag has no Record-Route of ours.
    this.sentRoutes = sent.hasToTag() ? List.of() : sent.headers(HeaderName.RECORD_ROUTE);
    List<String> answered = ok.headers(HeaderName.RECORD_ROUTE);
    this.answeredRoutes = answered.equals(sentRoutes) ? sentRoutes : answered;
    caller.onRequest(sent);
    caller.refreshTarget(sent);
    callee.refreshTarget(ok);
  }

  long heapBytes() {
    long bytes = 0;
    for (Side side : List.of(caller, callee)) {
      bytes +=
          5L * BYTES_PER_STRING + side.address.length() + side.tag.length() + side.contact.length();
    }
    for (List<String> lines : List.of(sentRoutes, answeredRoutes)) {
      for (String line : lines) {
        bytes += BYTES_PER_STRING + line.length();
      }
    }
    return bytes;
  }

  Side other(Side side) {
    return side.equals(caller) ? callee : caller;
  }

  /**
   * Returns the side that has sent a request with our Call-ID, or null if it is not of this call.
   * It must really go to the other side. Otherwise a caller could free its place in the table with
   * a BYE that a phone of its own answers, and talk on.
   */
  @Nullable Side senderOf(SipRequest request, Admission admission) throws MalformedException {
    DialogTokens.Hops hops = admission.dialog();
    boolean fromCaller = hops != null ? hops.fromCaller() : request.fromTag().equals(caller.tag);
    Side side = fromCaller ? caller : callee;
    if (!request.fromTag().equals(side.tag) || !request.toTag().equals(other(side).tag)) {
      return null;
    }
    for (String token : admission.dialogTokens()) {
      if (!sentRoutes.isEmpty() && sentRoutes.get(0).contains(token)) {
        return side;
      }
    }
    // Some user agents ignore Record-Route.
    return hops == null
            && !admission.isFromStranger()
            && admission.sender().reply().hasSameEnd(side.flow)
            && admission.targets().get(0).flow().hasSameEnd(other(side).flow)
        ? side
        : null;
  }

  Bye byeTo(Side side) throws MalformedException {
    Side sender = other(side);
    return new Bye(
        side.target(),
        side.equals(caller) ? values(sentRoutes) : routesToCallee(),
        sender.address,
        side.address,
        callId,
        Math.min(MAX_SEQUENCE, sender.sequence + 1),
        sender.flow,
        side.flow);
  }

  private List<String> routesToCallee() throws MalformedException {
    List<String> sent = values(sentRoutes);
    List<String> answered = values(answeredRoutes);
    List<String> routes =
        new ArrayList<>(answered.subList(0, Math.max(0, answered.size() - sent.size())));
    sent.stream().limit(1).forEach(routes::add);
    Collections.reverse(routes);
    return routes;
  }

  private static List<String> values(List<String> lines) throws MalformedException {
    List<String> values = new ArrayList<>();
    for (String line : lines) {
      values.addAll(Syntax.split(line, ','));
    }
    return values;
  }
}
