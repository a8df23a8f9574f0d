package dev.proxychain.proxy.service;

import dev.proxychain.Header;
import dev.proxychain.identity.IdentityFailure;
import dev.proxychain.identity.IdentityHeaders;
import dev.proxychain.identity.IdentityPolicy;
import dev.proxychain.identity.IdentityVerdict;
import dev.proxychain.identity.SigningResult;
import dev.proxychain.identity.internal.passport.VerdictHeaders;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.ResponseTags;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.transport.MessageSender;
import dev.proxychain.proxy.transport.Packet;
import dev.proxychain.proxy.transport.Sender;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * A stateless redirect server (RFC 3261 sections 8.2.7 and 8.3). Its 302 sends an INVITE on to its
 * own Request-URI, with the headers for the SBC to copy.
 */
final class Redirects {
  private record Answer(int status, String reason, List<Header> headers) {
    Answer(int status, String reason, Header... headers) {
      this(status, reason, List.of(headers));
    }
  }

  private static final String ASSERTED = "P-Asserted-Identity";
  private static final Pattern CHOICE = Pattern.compile("(?i);stir=([^;?@]*)");
  private static final Header ALLOW = new Header("Allow", "INVITE, ACK, CANCEL, OPTIONS");
  private static final Answer FORBIDDEN = new Answer(403, "Forbidden");
  // With Retry-After, an SBC would stop sending us any calls for that long.
  private static final Answer UNAVAILABLE = new Answer(503, "Service Unavailable");

  private final ServiceState state;
  private final MessageSender transport;
  private final ResponseTags tags = new ResponseTags(new SecureRandom());

  Redirects(ServiceState state, MessageSender transport) {
    this.state = state;
    this.transport = transport;
  }

  void receive(Packet packet, Executor worker) {
    if (!(packet.message() instanceof SipRequest request) || request.followsInvite()) {
      return;
    }
    Sender sender = Sender.stamping(request, packet);
    Consumer<Answer> reply =
        answer ->
            transport.send(
                sender.reply(),
                request.response(answer.status(), answer.reason(), answer.headers(), tags));
    String problem = request.problem();
    if (!state.serves(packet.source().remote().getAddress(), packet.names())) {
      state.strangers.increment();
      reply.accept(FORBIDDEN);
    } else if (packet.oversized()) {
      reply.accept(new Answer(513, "Message Too Large"));
    } else if (problem != null) {
      reply.accept(new Answer(400, problem));
    } else if (request.is("OPTIONS")) {
      reply.accept(state.draining ? UNAVAILABLE : new Answer(200, "OK", ALLOW));
    } else if (request.is("INVITE")) {
      redirect(request, packet, worker, reply);
    } else {
      reply.accept(new Answer(405, "Method Not Allowed", ALLOW));
    }
  }

  private void redirect(SipRequest invite, Packet packet, Executor worker, Consumer<Answer> reply) {
    InetSocketAddress source = packet.source().remote();
    Roles.Signing signing =
        state.signsFor(source.getAddress(), packet.names()) ? state.signing : null;
    Roles.Verifying verifying = state.verifying;
    boolean verifiesUnasked =
        verifying != null && (signing == null || !invite.headers("Identity").isEmpty());
    String choice = choiceIn(invite.requestUri()).orElse(verifiesUnasked ? "verify" : "sign");
    if (choice.equalsIgnoreCase("sign") && signing != null) {
      state.toSign.run(
          source.getAddress(),
          worker,
          () -> sign(signing, invite, packet),
          () -> UNAVAILABLE,
          reply);
    } else if (choice.equalsIgnoreCase("verify") && verifying != null) {
      state.toVerify.run(
          source.getAddress(),
          worker,
          () ->
              verifying
                  .verifier()
                  .verify(invite)
                  .thenApply(verdict -> verified(verifying, invite, source, verdict)),
          () -> UNAVAILABLE,
          reply);
    } else {
      reply.accept(FORBIDDEN);
    }
  }

  /**
   * A caller writes the user part, and parameters that an SBC may keep beside its own. So only
   * those after the host count, and any other choice outweighs a signature.
   */
  private static Optional<String> choiceIn(String requestUri) {
    return CHOICE
        .matcher(requestUri.substring(requestUri.indexOf('@') + 1))
        .results()
        .map(choice -> choice.group(1))
        .min(Comparator.comparing("sign"::equalsIgnoreCase));
  }

  private CompletableFuture<Answer> sign(Roles.Signing role, SipRequest invite, Packet packet) {
    InetSocketAddress source = packet.source().remote();
    return (state.isGateway(source.getAddress(), packet.names())
            ? role.signer().signWithoutAuthentication(invite, role.rules().atGateway().get())
            : role.signer().signWithoutAuthentication(invite))
        .thenApply(result -> signed(role, invite, source, result));
  }

  private Answer signed(
      Roles.Signing role, SipRequest invite, InetSocketAddress source, SigningResult result) {
    state.countSigning(result, source);
    if (result instanceof IdentityFailure failure
        && !role.rules().unsignedOnFailure()
        && !role.rules().emergencies().include(invite.requestUri())) {
      return new Answer(failure.status(), failure.reason());
    }
    List<Header> headers = result instanceof IdentityHeaders signed ? signed.headers() : List.of();
    return moved(
        invite,
        headers.stream().filter(header -> !header.name().equals("Content-Length")).toList());
  }

  private Answer verified(
      Roles.Verifying role, SipRequest invite, InetSocketAddress source, IdentityVerdict verdict) {
    IdentityPolicy policy = role.policy();
    Optional<IdentityFailure> refusal =
        policy.refusal(verdict).filter(no -> !role.emergencies().include(invite.requestUri()));
    state.countVerification(refusal.isPresent() ? refusal.get() : verdict, source);
    if (refusal.isPresent()) {
      return new Answer(refusal.get().status(), refusal.get().reason());
    }
    try {
      List<Header> headers = new ArrayList<>();
      for (String value :
          VerdictHeaders.of(invite, policy, verdict, false).getOrDefault(ASSERTED, List.of())) {
        headers.add(new Header(ASSERTED, value));
      }
      if (headers.isEmpty()) {
        headers.add(new Header(ASSERTED, "<" + policy.mark(invite.from().uri(), verdict) + ">"));
      }
      headers.addAll(IdentityPolicy.headers(verdict));
      return moved(invite, headers);
    } catch (MalformedException e) {
      return new Answer(400, e.problem());
    }
  }

  private static Answer moved(SipRequest invite, List<Header> toCopy) {
    List<Header> headers = new ArrayList<>(toCopy);
    String target = CHOICE.matcher(invite.requestUri()).replaceAll("");
    headers.add(new Header("Contact", "<" + target + ">"));
    return new Answer(302, "Moved Temporarily", headers);
  }
}
