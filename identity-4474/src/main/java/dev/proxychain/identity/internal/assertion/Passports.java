package dev.proxychain.identity.internal.assertion;

import dev.proxychain.RequestView;
import dev.proxychain.identity.internal.passport.Claims;
import dev.proxychain.identity.internal.passport.Party;
import dev.proxychain.identity.internal.passport.PassportType;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.Syntax;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Looks at the PASSporTs that a request carries, and verifies none of them. */
public final class Passports {
  /** The most Identity headers that a verifier reads. Each can cost a fetch and a signature. */
  public static final int MAX = 8;

  private Passports() {}

  /** Returns the values of the request's Identity headers. */
  public static List<String> values(RequestView request) {
    List<String> values = new ArrayList<>(1);
    request.headers("Identity").forEach(line -> values.addAll(valuesIn(line)));
    return values;
  }

  private static List<String> valuesIn(String line) {
    try {
      return line.indexOf(',') < 0 ? List.of(line) : Syntax.split(line, ',');
    } catch (MalformedException e) {
      return List.of(line); // It fails when it is read, and the other headers still count.
    }
  }

  /** Returns whether an Identity header may spell out another caller than this one. */
  public static boolean nameAnotherCaller(String line, Party caller) {
    for (String value : valuesIn(line)) {
      if (!HeaderValue.isQuoted(value) && !value.startsWith("..")) {
        Claims claims = claimsIn(value);
        // An unreadable PASSporT counts as naming another caller only if this one is anonymous.
        if (claims == null ? caller.isAnonymous() : !caller.mayBe(claims.caller())) {
          return true;
        }
      }
    }
    return false;
  }

  public static boolean include(RequestView request, PassportType type) {
    for (String value : values(request)) {
      Token token = tokenIn(value);
      if (token != null && token.type() == type) {
        return true;
      }
    }
    return false;
  }

  /** Returns null unless the value is a full PASSporT that can be read. */
  private static @Nullable Claims claimsIn(String value) {
    Token token = tokenIn(value);
    try {
      return token == null ? null : token.claims();
    } catch (MalformedException e) {
      return null;
    }
  }

  /**
   * Returns, for each PASSporT that vouches for the caller, the last of its diversions or else
   * itself. It returns none if the request has no room for one more.
   */
  public static List<Claims> latest(RequestView request) {
    List<String> values = values(request);
    if (values.size() >= MAX) {
      return List.of();
    }
    List<Claims> all = new ArrayList<>(values.size());
    for (String value : values) {
      Claims claims = claimsIn(value);
      if (claims != null) {
        all.add(claims);
      }
    }
    return all.stream()
        .filter(claims -> claims.type().standsAlone())
        .map(original -> lastAfter(original, new ArrayList<>(all)))
        .toList();
  }

  private static Claims lastAfter(Claims earlier, List<Claims> unused) {
    for (int n = 0; n < unused.size(); n++) {
      if (unused.get(n).continues(earlier)) {
        return lastAfter(unused.remove(n), unused);
      }
    }
    return earlier;
  }

  private static @Nullable Token tokenIn(String value) {
    try {
      return HeaderValue.isQuoted(value) ? null : Token.parse(value);
    } catch (MalformedException e) {
      return null;
    }
  }
}
