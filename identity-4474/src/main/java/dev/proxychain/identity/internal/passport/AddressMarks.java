package dev.proxychain.identity.internal.passport;

import dev.proxychain.identity.IdentityPolicy;
import dev.proxychain.identity.IdentityVerdict;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.Syntax;
import dev.proxychain.internal.sip.Verstats;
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
        values.add(Verstats.rewrite(value, uri -> policy.mark(uri, verdict)));
      }
    }
    return values;
  }
}
