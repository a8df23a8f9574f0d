package dev.proxychain.internal.sip;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One item of Security-Client, Security-Server or Security-Verify (RFC 3329 section 2.2). */
public final class SecurityMechanism {
  public static final String OPTION_TAG = "sec-agree";
  public static final String CLIENT = "Security-Client";
  public static final String SERVER = "Security-Server";
  public static final String VERIFY = "Security-Verify";
  public static final String TLS = "tls";
  public static final String DIGEST = "digest";

  private static final Pattern QVALUE = Pattern.compile("0(\\.\\d{0,3})?|1(\\.0{0,3})?");

  private final String text;
  private final String name;
  private final Map<String, String> parameters = new HashMap<>();
  private final @Nullable String digestVerify;

  private SecurityMechanism(String text) throws MalformedException {
    List<String> parts = Syntax.split(text, ';');
    this.text = text;
    this.name = Syntax.lowerCase(parts.get(0));
    boolean sound = Syntax.isToken(name) && !Syntax.hasControlCharacter(text.replace('\t', ' '));
    for (String part : parts.subList(1, parts.size())) {
      String[] pair = part.split("=", 2);
      String key = Syntax.lowerCase(pair[0].trim());
      String value = pair.length == 1 ? "" : pair[1].trim();
      sound &=
          Syntax.isToken(key)
              && parameters.put(key, value.startsWith("\"") ? value : Syntax.lowerCase(value))
                  == null;
    }
    if (!sound || !QVALUE.matcher(parameters.getOrDefault("q", "0")).matches()) {
      throw new MalformedException("Malformed security mechanism");
    }
    String quoted = name.equals(DIGEST) ? parameters.remove("d-ver") : null;
    this.digestVerify = quoted == null ? null : quoted.replace("\"", "");
  }

  /** Reads the values of all the headers of one name. */
  public static List<SecurityMechanism> parse(List<String> values) throws MalformedException {
    List<SecurityMechanism> mechanisms = new ArrayList<>();
    for (String value : values) {
      for (String item : Syntax.split(value, ',')) {
        mechanisms.add(new SecurityMechanism(item));
      }
    }
    return mechanisms;
  }

  /** Returns whether two lists are the same but for their spelling and {@code d-ver}. */
  public static boolean match(List<SecurityMechanism> one, List<SecurityMechanism> other) {
    boolean same = one.size() == other.size();
    for (int n = 0; same && n < one.size(); n++) {
      same =
          one.get(n).name.equals(other.get(n).name)
              && one.get(n).parameters.equals(other.get(n).parameters);
    }
    return same;
  }

  public static @Nullable SecurityMechanism digestIn(List<SecurityMechanism> mechanisms) {
    return mechanisms.stream().filter(one -> one.name.equals(DIGEST)).findFirst().orElse(null);
  }

  /** Returns the header with this value as {@code d-ver} covers it. */
  public static String asDigested(String securityServer) {
    return SERVER + ": " + securityServer.trim().replaceAll("\\s+", " ");
  }

  /** Returns its name, in lower case. */
  public String name() {
    return name;
  }

  public double preference() {
    return Double.parseDouble(parameters.getOrDefault("q", "0"));
  }

  /** Returns {@code d-alg}, in lower case. */
  public @Nullable String digestAlgorithm() {
    return parameters.get("d-alg");
  }

  public @Nullable String digestQop() {
    return parameters.get("d-qop");
  }

  public @Nullable String digestVerify() {
    return digestVerify;
  }

  /** Returns it as it was written. */
  @Override
  public String toString() {
    return text;
  }
}
