package dev.proxychain.servlet.internal;

import dev.proxychain.RequestView;
import dev.proxychain.Verdict;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.NameAddress;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.servlet.sip.Address;
import javax.servlet.sip.ServletParseException;
import javax.servlet.sip.SipServletRequest;
import org.jspecify.annotations.Nullable;

/** A request as the container has parsed it, which is also how the container would send it on. */
public record ServletRequestView(SipServletRequest request) implements RequestView {
  // Containers may take these compact forms for headers of their own.
  private static final Map<String, String> UNALIASED =
      Map.of("identity", "y", "identity-info", "n");

  /**
   * Returns a 400 if an address's text does not read as the container has parsed it. A stack may
   * write a display name back unescaped, and the application would then act on an unchecked URI.
   */
  public Verdict.@Nullable Rejection defect() {
    for (String name : List.of("From", "To", "Contact", "Refer-To", "P-Asserted-Identity")) {
      if (!readsAlike(name)) {
        return new Verdict.Refused(400, "Malformed " + name + " header");
      }
    }
    return null;
  }

  private boolean readsAlike(String name) {
    try {
      List<String> written =
          NameAddress.parseAll(headers(name)).stream().map(NameAddress::uri).toList();
      if (written.isEmpty() || written.equals(List.of("*"))) {
        return true;
      }
      List<Address> parsed = new ArrayList<>(1);
      switch (name) {
        case "From" -> parsed.add(request.getFrom());
        case "To" -> parsed.add(request.getTo());
        default -> request.getAddressHeaders(name).forEachRemaining(parsed::add);
      }
      return written.equals(parsed.stream().map(a -> String.valueOf(a.getURI())).toList());
    } catch (MalformedException | ServletParseException e) {
      return false;
    }
  }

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
