package dev.proxychain.proxy.routing;

import dev.proxychain.proxy.message.EditableRequest;
import dev.proxychain.testing.TextRequest;
import java.util.List;
import java.util.function.Predicate;

/** A request held as text, for a {@link Rewriter} to work on. */
final class EditableText implements EditableRequest {
  private TextRequest request;

  EditableText(TextRequest request) {
    this.request = request;
  }

  TextRequest result() {
    return request;
  }

  @Override
  public String method() {
    return request.method();
  }

  @Override
  public String requestUri() {
    return request.requestUri();
  }

  @Override
  public void requestUri(String uri) {
    request = request.replace(" " + requestUri() + " SIP/2.0", " " + uri + " SIP/2.0");
  }

  @Override
  public List<String> headers(String name) {
    return request.headers(name);
  }

  @Override
  public byte[] body() {
    return request.body();
  }

  @Override
  public void prepend(String name, String value) {
    request = request.replace(" SIP/2.0\r\n", " SIP/2.0\r\n" + name + ": " + value + "\r\n");
  }

  @Override
  public void removeIf(String name, Predicate<String> unwanted) {
    for (String value : headers(name).stream().filter(unwanted).distinct().toList()) {
      request = request.replace("\r\n" + name + ": " + value + "\r\n", "\r\n");
    }
  }
}
