package dev.proxychain.examples.proxy.jain;

import dev.proxychain.jainsip.internal.Messages;
import dev.proxychain.netty.internal.engine.HeldResponse;
import gov.nist.javax.sip.header.SIPHeader;
import gov.nist.javax.sip.message.SIPResponse;
import java.util.List;

/** A response from {@link MessageReader}. */
final class ProxiedResponse extends ProxiedMessage implements HeldResponse {
  private final SIPResponse response;

  ProxiedResponse(SIPResponse response) {
    this.response = response;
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
