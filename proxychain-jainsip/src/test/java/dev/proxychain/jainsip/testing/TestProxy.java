package dev.proxychain.jainsip.testing;

import dev.proxychain.Header;
import dev.proxychain.jainsip.internal.Messages;
import gov.nist.javax.sip.message.SIPRequest;
import gov.nist.javax.sip.stack.SIPServerTransaction;
import java.net.InetSocketAddress;
import javax.sip.ClientTransaction;
import javax.sip.InvalidArgumentException;
import javax.sip.RequestEvent;
import javax.sip.ResponseEvent;
import javax.sip.ServerTransaction;
import javax.sip.SipException;
import javax.sip.message.Request;
import javax.sip.message.Response;

/** A proxy that knows nothing of authentication, and sends everything to one next hop. */
public final class TestProxy extends RecordingListener {
  private final TestStack own;
  private final InetSocketAddress nextHop;
  private final boolean stateful;

  public TestProxy(TestStack own, InetSocketAddress nextHop, boolean stateful) {
    this.own = own;
    this.nextHop = nextHop;
    this.stateful = stateful;
  }

  @Override
  public void processRequest(RequestEvent event) {
    SIPRequest request = (SIPRequest) event.getRequest();
    try {
      if (!stateful || request.getMethod().equals(Request.ACK)) {
        own.provider.sendRequest(copyOf(request));
      } else if (request.getMethod().equals(Request.CANCEL)) {
        cancel(request, (SIPServerTransaction) event.getServerTransaction());
      } else {
        ServerTransaction in = own.provider.getNewServerTransaction(request);
        ClientTransaction out = own.provider.getNewClientTransaction(copyOf(request));
        in.setApplicationData(out);
        out.setApplicationData(in);
        out.sendRequest();
      }
    } catch (SipException | InvalidArgumentException e) {
      throw new IllegalStateException(e);
    }
  }

  private void cancel(SIPRequest cancel, SIPServerTransaction in)
      throws SipException, InvalidArgumentException {
    var out = (ClientTransaction) in.getCanceledInviteTransaction().getApplicationData();
    in.sendResponse(cancel.createResponse(Response.OK));
    own.provider.getNewClientTransaction(out.createCancel()).sendRequest();
  }

  private Request copyOf(SIPRequest request) {
    Request copy = (Request) request.clone();
    String branch = "z9hG4bK" + Integer.toHexString(request.getTopmostVia().getBranch().hashCode());
    String via = "SIP/2.0/UDP 127.0.0.1:" + own.address.getPort() + ";branch=" + branch;
    Messages.add(copy, new Header("Via", via));
    copy.removeHeader("Route");
    Messages.add(copy, new Header("Route", "<sip:127.0.0.1:" + nextHop.getPort() + ";lr>"));
    return copy;
  }

  @Override
  public void processResponse(ResponseEvent event) {
    Response response = (Response) event.getResponse().clone();
    response.removeFirst("Via");
    ClientTransaction out = event.getClientTransaction();
    try {
      if (out == null) {
        own.provider.sendResponse(response);
      } else if (out.getApplicationData() instanceof ServerTransaction in) {
        in.sendResponse(response);
      }
    } catch (SipException | InvalidArgumentException e) {
      throw new IllegalStateException(e);
    }
  }
}
