package dev.proxychain.servlet.internal;

import dev.proxychain.RequestView;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.servlet.sip.SipServletRequest;

/** A request as the container has parsed it, which is also how the container would send it on. */
public record ServletRequestView(SipServletRequest request) implements RequestView {
  // Containers may take these compact forms for headers of their own.
  private static final Map<String, String> UNALIASED =
      Map.of("identity", "y", "identity-info", "n");

  @Override
  public String method() {
    return request.getMethod();
  }

  @Override
  public String requestUri() {
    return request.getRequestURI().toString();
  }

  @Override
  public List<String> headers(String name) {
    List<String> values = Headers.values(request, name);
    String compact = UNALIASED.get(name.toLowerCase(Locale.ROOT));
    if (compact != null) {
      List<String> compactValues = Headers.values(request, compact);
      if (!compactValues.equals(values)) {
        values.addAll(compactValues);
      }
    }
    return values;
  }

  @Override
  public byte[] body() {
    try {
      byte[] body = request.getRawContent();
      return body == null ? new byte[0] : body;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
