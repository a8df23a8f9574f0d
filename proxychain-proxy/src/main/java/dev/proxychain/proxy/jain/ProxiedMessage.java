package dev.proxychain.proxy.jain;

import static java.util.Objects.requireNonNullElse;

import dev.proxychain.proxy.message.HeldMessage;
import dev.proxychain.proxy.message.TopVia;
import gov.nist.javax.sip.header.Via;
import gov.nist.javax.sip.message.SIPMessage;

/** A message from {@link MessageReader} that has a Via, as the shared paths read it. */
abstract class ProxiedMessage implements HeldMessage {
  abstract SIPMessage message();

  @Override
  public TopVia topVia() {
    Via via = message().getTopmostVia();
    return new TopVia(
        via.getHost(),
        via.getPort(),
        requireNonNullElse(via.getBranch(), ""),
        via.hasParameter(Via.RPORT),
        via.hasParameter("alias"));
  }

  @Override
  public String callId() {
    return message().getCallId().getCallId();
  }

  @Override
  public long sequence() {
    return message().getCSeq().getSeqNumber();
  }

  @Override
  public void removeTopVia() {
    message().removeFirst("Via");
  }

  @Override
  public byte[] encode() {
    return Wire.encode(message());
  }
}
