package dev.proxychain.proxy.jain;

import dev.proxychain.internal.table.Weighed;
import dev.proxychain.jainsip.internal.Messages;
import dev.proxychain.proxy.message.HeldResponse;
import gov.nist.javax.sip.header.SIPHeader;
import gov.nist.javax.sip.message.SIPResponse;
import java.nio.ByteBuffer;
import java.util.List;

/** A response from {@link MessageReader}. */
final class ProxiedResponse extends ProxiedMessage implements HeldResponse, Weighed {
  private final SIPResponse response;
  private final ByteBuffer received;

  ProxiedResponse(SIPResponse response, ByteBuffer received) {
    this.response = response;
    this.received = received;
  }

  @Override
  public long heapBytes() {
    return Weighed.whenParsed(received);
  }

  @Override
  SIPResponse message() {
    return response;
  }

  @Override
  public int status() {
    return response.getStatusCode();
  }

  @Override
  public String method() {
    return response.getCSeq().getMethod();
  }

  @Override
  public List<String> headers(String name) {
    return Messages.headers(response, name).stream().map(SIPHeader::getHeaderValue).toList();
  }

  @Override
  public boolean hasSecondVia() {
    return response.getViaHeaders().size() > 1;
  }

  @Override
  public void remove(String name) {
    response.removeHeader(name);
  }
}
