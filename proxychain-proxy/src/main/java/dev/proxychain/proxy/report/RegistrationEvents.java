package dev.proxychain.proxy.report;

import static java.util.Objects.requireNonNull;

import dev.proxychain.Header;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.NameAddress;
import dev.proxychain.internal.table.FairShare;
import dev.proxychain.proxy.message.HeaderName;
import dev.proxychain.proxy.message.SipMessage;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.message.SipResponse;
import dev.proxychain.proxy.routing.RoutingDecision;
import dev.proxychain.proxy.transport.Flow;
import java.util.List;

/** Makes the events of accepted REGISTERs. Thread-safe. */
public final class RegistrationEvents {
  private final Events events;

  public RegistrationEvents(Events events) {
    this.events = events;
  }

  /** Takes our own registrar's answer, which lists every contact that is left. */
  public void onAnswer(SipRequest register, Flow source, String account, RoutingDecision.Reply ok) {
    if (!events.areWanted() || ok.status() != 200) {
      return;
    }
    try {
      List<NameAddress> left =
          NameAddress.parseAll(
              ok.headers().stream()
                  .filter(header -> header.name().equals("Contact"))
                  .map(Header::value)
                  .toList());
      for (NameAddress asked : NameAddress.parseAll(register.headers(HeaderName.CONTACT))) {
        NameAddress kept =
            left.stream().filter(one -> one.uri().equals(asked.uri())).findAny().orElse(null);
        String expires = kept == null ? null : kept.parameter("expires");
        add(register, source, account, asked.uri(), expires == null ? 0 : Long.parseLong(expires));
      }
    } catch (MalformedException e) {
      throw new IllegalStateException("The registrar has read these headers", e);
    }
  }

  /** Takes an upstream's 200, by which the phone's flow is kept for this long. */
  public void onUpstreamAnswer(SipResponse ok, Flow source, String account, long seconds)
      throws MalformedException {
    if (events.areWanted()) {
      add(ok, source, account, "", seconds);
    }
  }

  private void add(SipMessage message, Flow source, String account, String contact, long seconds)
      throws MalformedException {
    events.add(
        new Event(seconds > 0 ? "registered" : "unregistered", account, FairShare.partyOf(account))
            .with("source", source)
            .with("callId", message.callId())
            .with(
                "to",
                Texts.uri(NameAddress.parse(requireNonNull(message.first(HeaderName.TO))).uri()))
            .with("contact", Texts.uri(contact))
            .with("expires", seconds > 0 ? seconds : null));
  }
}
