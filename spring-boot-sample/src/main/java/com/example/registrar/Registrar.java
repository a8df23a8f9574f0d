package com.example.registrar;

import dev.proxychain.jainsip.ServerGuard;
import gov.nist.javax.sip.header.HeaderFactoryImpl;
import gov.nist.javax.sip.message.MessageFactoryImpl;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import javax.sip.DialogTerminatedEvent;
import javax.sip.IOExceptionEvent;
import javax.sip.InvalidArgumentException;
import javax.sip.RequestEvent;
import javax.sip.ResponseEvent;
import javax.sip.SipException;
import javax.sip.SipListener;
import javax.sip.SipProvider;
import javax.sip.TimeoutEvent;
import javax.sip.TransactionTerminatedEvent;
import javax.sip.header.ContactHeader;
import javax.sip.header.HeaderFactory;
import javax.sip.header.ToHeader;
import javax.sip.message.MessageFactory;
import javax.sip.message.Request;
import javax.sip.message.Response;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Answers REGISTER (RFC 3261 section 10.3). The guard has checked that To is the sender's own. */
@Component
class Registrar implements SipListener {
  private static final Logger log = LoggerFactory.getLogger(Registrar.class);
  private static final int MAX_SECONDS = 3600;

  private final MessageFactory messages = new MessageFactoryImpl();
  private final HeaderFactory headers = new HeaderFactoryImpl();
  private final Bindings bindings;

  Registrar(Bindings bindings) {
    this.bindings = bindings;
  }

  @Override
  public void processRequest(RequestEvent event) {
    Request request = event.getRequest();
    // ACK and CANCEL cannot be challenged, and so have no user.
    var user = ServerGuard.user(event);
    if (user.isEmpty()) {
      return;
    }
    try {
      Response response =
          request.getMethod().equals(Request.REGISTER)
              ? register(user.get().username(), request)
              : reply(Response.NOT_IMPLEMENTED, request);
      ((SipProvider) event.getSource()).getNewServerTransaction(request).sendResponse(response);
    } catch (ParseException | SipException | InvalidArgumentException e) {
      log.warn("Could not answer {}", user.get(), e);
    }
  }

  private Response register(String user, Request request) throws ParseException {
    List<ContactHeader> contacts = new ArrayList<>();
    for (var each = request.getHeaders(ContactHeader.NAME); each.hasNext(); ) {
      contacts.add((ContactHeader) each.next());
    }
    int usual = request.getExpires() == null ? MAX_SECONDS : request.getExpires().getExpires();
    Instant now = Instant.now();
    Map<String, Instant> changes = new HashMap<>();
    for (ContactHeader contact : contacts) {
      if (!contact.isWildCard()) {
        int seconds = contact.getExpires() < 0 ? usual : contact.getExpires();
        changes.put(
            contact.getAddress().getURI().toString(),
            now.plusSeconds(Math.min(seconds, MAX_SECONDS)));
      } else if (contacts.size() == 1 && usual == 0) {
        bindings.remove(user);
      } else {
        return reply(Response.BAD_REQUEST, request);
      }
    }
    var bound = bindings.update(user, changes, now);
    if (bound.isEmpty()) {
      return reply(Response.FORBIDDEN, request);
    }
    Response ok = reply(Response.OK, request);
    for (var contact : bound.get().entrySet()) {
      long seconds = Duration.between(now, contact.getValue()).toSeconds();
      ok.addHeader(
          headers.createHeader(
              ContactHeader.NAME, "<" + contact.getKey() + ">;expires=" + seconds));
    }
    log.info("{} has {} contact(s)", user, bound.get().size());
    return ok;
  }

  private Response reply(int status, Request request) throws ParseException {
    Response response = messages.createResponse(status, request);
    var to = (ToHeader) response.getHeader(ToHeader.NAME);
    if (to.getTag() == null) {
      to.setTag(UUID.randomUUID().toString());
    }
    return response;
  }

  @Override
  public void processResponse(ResponseEvent event) {}

  @Override
  public void processTimeout(TimeoutEvent event) {}

  @Override
  public void processIOException(IOExceptionEvent event) {}

  @Override
  public void processTransactionTerminated(TransactionTerminatedEvent event) {}

  @Override
  public void processDialogTerminated(DialogTerminatedEvent event) {}
}
