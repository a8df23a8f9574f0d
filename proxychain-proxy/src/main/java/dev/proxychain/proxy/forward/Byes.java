package dev.proxychain.proxy.forward;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.proxy.call.Dialog;
import dev.proxychain.proxy.locate.Owner;
import dev.proxychain.proxy.locate.Target;
import dev.proxychain.proxy.message.HeaderName;
import dev.proxychain.proxy.message.SipMessage;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.message.SipResponse;
import dev.proxychain.proxy.routing.Router;
import dev.proxychain.proxy.transaction.ClientTransaction;
import dev.proxychain.proxy.transaction.TransactionLayer;
import dev.proxychain.proxy.transport.Sender;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends the BYEs with which the proxy itself ends a call. Each worker has its own. */
public final class Byes {
  private static final Logger log = LoggerFactory.getLogger(Byes.class);

  private static final String BRANCH = "z9hG4bK-bye-";

  private final Router router;
  private final TransactionLayer transactions;

  public Byes(Router router, TransactionLayer transactions) {
    this.router = router;
    this.transactions = transactions;
  }

  /** Returns whether a response, which has no Via but ours, is to one of these. */
  public static boolean isAnsweredBy(SipResponse response) {
    return response.sequenceMethod().equals("BYE") && response.via().branch().startsWith(BRANCH);
  }

  /** Routes it as if its side had sent it, and so finds a phone that has changed its flow. */
  public void send(Dialog.Bye bye) {
    try {
      SipRequest request = requestOf(bye);
      Target target = router.targetInDialog(request, Sender.of(bye.source(), Set.of()));
      if (target == null) {
        target = new Target(bye.destination(), bye.requestUri(), List.of(), Owner.NOBODY);
      }
      String branch = BRANCH + UUID.randomUUID();
      request.remove(HeaderName.ROUTE);
      Rewriter.route(request, target);
      request.replace("Via", target.flow().listener().via(branch));
      transactions.startClient(
          request,
          branch,
          target.flow(),
          transactions.budget().shareOf(bye.source().party(), true),
          ClientTransaction.User.NOBODY);
    } catch (MalformedException e) {
      log.warn("No BYE can be sent to {}: {}", bye.destination(), e.problem());
    }
  }

  private static SipRequest requestOf(Dialog.Bye bye) throws MalformedException {
    String text =
        String.join(
            "\r\n",
            "BYE sip:nobody.invalid SIP/2.0",
            "Via: " + bye.source().listener().via(BRANCH),
            "Max-Forwards: 70",
            "From: " + bye.from(),
            "To: " + bye.to(),
            "Call-ID: " + bye.callId(),
            "CSeq: " + bye.sequence() + " BYE",
            "Content-Length: 0\r\n\r\n");
    var request = (SipRequest) SipMessage.parse(text.getBytes(UTF_8));
    request.requestUri(bye.requestUri());
    request.prependAll("Route", bye.routes());
    return request;
  }
}
