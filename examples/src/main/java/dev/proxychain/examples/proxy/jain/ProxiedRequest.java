package dev.proxychain.examples.proxy.jain;

import dev.proxychain.internal.relay.EditableRequest;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.jainsip.internal.JainRequest;
import dev.proxychain.jainsip.internal.Messages;
import gov.nist.javax.sip.message.SIPRequest;
import gov.nist.javax.sip.parser.StringMsgParser;
import java.text.ParseException;
import java.util.List;
import java.util.function.Predicate;

/** A request from {@link MessageReader}, as core's policy reads and edits it. */
final class ProxiedRequest implements EditableRequest {
  private final JainRequest view;

  ProxiedRequest(SIPRequest request) {
    this.view = new JainRequest(request);
  }

  SIPRequest message() {
    return view.message();
  }

  ProxiedRequest copy() {
    return new ProxiedRequest((SIPRequest) message().clone());
  }

  @Override
  public String method() {
    return view.method();
  }

  @Override
  public String requestUri() {
    return view.requestUri();
  }

  @Override
  public void requestUri(String uri) throws MalformedException {
    try {
      message().setRequestURI(new StringMsgParser().parseUrl(uri));
    } catch (ParseException | RuntimeException e) {
      throw new MalformedException("Malformed target URI");
    }
  }

  @Override
  public List<String> headers(String name) {
    return view.headers(name);
  }

  @Override
  public byte[] body() {
    return view.body();
  }

  @Override
  public void prepend(String name, String value) throws MalformedException {
    if (value.indexOf('\r') >= 0 || value.indexOf('\n') >= 0) {
      throw new MalformedException("Line break in " + name);
    }
    MessageReader.attach(message(), MessageReader.header(name, value), true);
  }

  @Override
  public void removeIf(String name, Predicate<String> value) {
    Messages.removeIf(message(), name, value);
  }
}
