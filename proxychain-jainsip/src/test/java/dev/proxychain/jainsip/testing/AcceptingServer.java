package dev.proxychain.jainsip.testing;

import dev.proxychain.jainsip.ServerGuard;
import gov.nist.javax.sip.message.SIPRequest;
import gov.nist.javax.sip.message.SIPResponse;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.sip.RequestEvent;
import javax.sip.SipException;
import javax.sip.SipProvider;

/** An application behind a stateless guard, which answers 200 and notes who asked. */
public final class AcceptingServer extends RecordingListener {
  public final List<String> users = new CopyOnWriteArrayList<>();
  public final List<String> credentials = new CopyOnWriteArrayList<>();

  @Override
  public void processRequest(RequestEvent event) {
    var request = (SIPRequest) event.getRequest();
    if (request.getMethod().equals("ACK")) {
      return;
    }
    users.add(ServerGuard.user(event).orElseThrow().toString());
    credentials.addAll(ServerGuard.view(request).headers("Authorization"));
    SIPResponse ok = request.createResponse(200);
    ok.setToTag("registrar");
    try {
      ((SipProvider) event.getSource()).sendResponse(ok);
    } catch (SipException e) {
      throw new IllegalStateException(e);
    }
  }
}
