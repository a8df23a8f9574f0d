package dev.proxychain.internal.sip;

import dev.proxychain.RequestView;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the headers that may stand only once, so that no two readers can pick different ones. */
public final class RequestFields {
  private RequestFields() {}

  public static @Nullable String optional(RequestView request, String name)
      throws MalformedException {
    List<String> values = request.headers(name);
    if (values.size() > 1) {
      throw new MalformedException("Repeated " + name + " header");
    }
    return values.isEmpty() ? null : values.get(0);
  }

  public static String required(RequestView request, String name) throws MalformedException {
    String value = optional(request, name);
    if (value == null || value.isEmpty()) {
      throw new MalformedException("Missing " + name + " header");
    }
    return value;
  }

  public static NameAddress from(RequestView request) throws MalformedException {
    return request instanceof ParsedAddresses parsed
        ? parsed.from()
        : NameAddress.parse(required(request, "From"));
  }

  public static NameAddress to(RequestView request) throws MalformedException {
    return request instanceof ParsedAddresses parsed
        ? parsed.to()
        : NameAddress.parse(required(request, "To"));
  }

  public static String callId(RequestView request) throws MalformedException {
    return required(request, "Call-ID");
  }

  /** Returns the distinct option tags in Require or Proxy-Require. They are safe to send back. */
  public static List<String> optionTags(RequestView request, String name)
      throws MalformedException {
    List<String> lines = request.headers(name);
    if (lines.isEmpty()) {
      return lines;
    }
    Set<String> tags = new LinkedHashSet<>(Syntax.split(String.join(",", lines), ','));
    tags.remove("");
    if (!tags.stream().allMatch(Syntax::isToken)) {
      throw new MalformedException("Malformed " + name + " header");
    }
    return List.copyOf(tags);
  }

  /** Returns the CSeq number in decimal, with no leading zero. */
  public static String sequenceNumber(RequestView request) throws MalformedException {
    String value = required(request, "CSeq");
    int end = 0;
    while (end < value.length() && !Syntax.isSpace(value.charAt(end))) {
      end++;
    }
    if (value.indexOf(',') >= 0) {
      throw new MalformedException("Repeated CSeq header");
    }
    return Syntax.number(value.substring(0, end), "CSeq");
  }
}
