package dev.proxychain.proxy.call;

import static java.util.Objects.requireNonNull;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.proxy.locate.Target;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.message.SipResponse;
import dev.proxychain.proxy.report.Event;
import dev.proxychain.proxy.report.Events;
import dev.proxychain.proxy.report.Texts;
import dev.proxychain.proxy.routing.Admission;
import dev.proxychain.proxy.transport.Flow;

/** What the requests inside a dialog do to its call. */
final class InDialog {
  private InDialog() {}

  static CallWatcher watcherOf(Call call, Dialog.Side sender, SipRequest request, long now) {
    sender.onRequest(request);
    if (request.is("BYE")) {
      return new Bye(call, sender.equals(requireNonNull(call.dialog).caller), now);
    }
    return request.is("INVITE") || request.is("UPDATE")
        ? new Refresh(call, sender)
        : CallWatcher.NONE;
  }

  /** Tells of the end of a call that began before a restart, or that has been forgotten. */
  static CallWatcher ofUnknownBye(SipRequest bye, Admission admission, Events events)
      throws MalformedException {
    boolean byCaller = requireNonNull(admission.dialog()).fromCaller();
    String from = Texts.uri((byCaller ? bye.from() : bye.to()).uri());
    String to = Texts.uri((byCaller ? bye.to() : bye.from()).uri());
    return new CallWatcher() {
      @Override
      public void onSuccess(SipResponse response, SipRequest sent, Target target) {
        events.add(
            new Event("call_ended", admission.account(), admission.party())
                .with("callId", bye.callId())
                .with("from", from)
                .with("to", to)
                .with("status", 200)
                .with("cause", (byCaller ? Call.Ending.CALLER : Call.Ending.CALLEE).label()));
      }
    };
  }

  /** The call lasts until the BYE, and keeps its place in the table until that is answered. */
  private record Bye(Call call, boolean byCaller, long at) implements CallWatcher {
    @Override
    public void onSuccess(SipResponse response, SipRequest sent, Target target) {
      call.end(byCaller ? Call.Ending.CALLER : Call.Ending.CALLEE, at);
    }

    @Override
    public void onFailure(int status, Flow last) {
      if (status == 401 || status == 407) {
        return;
      }
      if (byCaller) {
        call.onFailedBye(at);
      } else {
        call.end(Call.Ending.CALLEE, at);
      }
    }
  }

  private record Refresh(Call call, Dialog.Side sender) implements CallWatcher {
    @Override
    public void onSuccess(SipResponse response, SipRequest sent, Target target) {
      Dialog dialog = requireNonNull(call.dialog);
      sender.refreshTarget(sent);
      dialog.other(sender).refreshTarget(response);
      call.refresh(response, sender.equals(dialog.caller));
    }
  }
}
