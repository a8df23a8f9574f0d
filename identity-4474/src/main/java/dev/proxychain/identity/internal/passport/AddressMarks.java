package dev.proxychain.identity.internal.passport;

import dev.proxychain.identity.IdentityPolicy;
import dev.proxychain.identity.IdentityVerdict;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.NameAddress;
import dev.proxychain.internal.sip.Syntax;
import java.util.ArrayList;
import java.util.List;

/** Puts a verdict into the text of the headers that name the caller, for every adapter. */
public final class AddressMarks {
  /** The headers that carry a verstat. */
  public static final List<String> HEADERS = List.of("From", "P-Asserted-Identity");

  private AddressMarks() {}

  /** Returns one value for each address in these lines, with its display name and parameters. */
  public static List<String> marked(
      List<String> lines, IdentityPolicy policy, IdentityVerdict verdict)
      throws MalformedException {
    List<String> values = new ArrayList<>(2);
    for (String line : lines) {
      for (String value : Syntax.split(line, ',')) {
        values.add(marked(value, policy, verdict));
      }
    }
    return values;
  }

  private static String marked(String value, IdentityPolicy policy, IdentityVerdict verdict)
      throws MalformedException {
    NameAddress address = NameAddress.parse(value);
    String uri = policy.mark(address.uri(), verdict);
    // Some phones believe a verstat outside the brackets too.
    List<String> kept =
        address.parameters().stream()
            .filter(parameter -> !Syntax.lowerCase(parameter).startsWith("verstat"))
            .toList();
    if (uri.equals(address.uri()) && kept.equals(address.parameters())) {
      return value;
    }
    String nameAndUri = Syntax.split(value, ';').get(0);
    String name = nameAndUri.substring(0, Math.max(0, nameAndUri.lastIndexOf('<')));
    return name + "<" + uri + ">" + (kept.isEmpty() ? "" : ";" + String.join(";", kept));
  }
}
