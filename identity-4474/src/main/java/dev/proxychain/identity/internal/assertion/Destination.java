package dev.proxychain.identity.internal.assertion;

import dev.proxychain.identity.internal.passport.Claims;
import dev.proxychain.identity.internal.passport.Identifier;
import dev.proxychain.identity.internal.passport.Party;
import dev.proxychain.identity.internal.passport.PassportType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Where a call is going. A PASSporT must name that, or lead there through {@code div} PASSporTs
 * (RFC 8946 section 4.2).
 *
 * @param callees To, or those that an application names
 * @param target the Request-URI, if it can matter
 * @param bindsTarget whether To is not enough, because the Request-URI's number must be signed too
 */
public record Destination(
    List<Party> callees,
    @Nullable Party target,
    boolean bindsTarget,
    UnaryOperator<String> numberPlan) {

  /**
   * Returns the diversions that lead here from an assertion, in order, or null if there is no way.
   *
   * @param others all that the request asserts, in an order that its sender cannot choose
   */
  public @Nullable List<Assertion> wayFrom(Assertion start, List<Assertion> others) {
    Claims claims = start.claims();
    if (claims == null) {
      return List.of(); // RFC 4474 signs To itself.
    }
    List<Assertion> diversions = new ArrayList<>(others);
    diversions.removeIf(other -> !other.is(PassportType.DIV));
    if (target != null) {
      List<Assertion> way = wayTo(List.of(target), claims, new ArrayList<>(diversions));
      if (way != null) {
        return way;
      }
      if (bindsTarget && !names(claims, List.of(target))) {
        return null;
      }
    }
    if (names(claims, callees)) {
      return List.of();
    }
    return bindsTarget ? null : wayTo(callees, claims, diversions);
  }

  /** Searches depth first, and tries each diversion once. */
  private @Nullable List<Assertion> wayTo(List<Party> goal, Claims from, List<Assertion> untried) {
    for (Assertion diversion : List.copyOf(untried)) {
      Claims claims = diversion.claims();
      if (claims != null && claims.continues(from) && untried.remove(diversion)) {
        List<Assertion> way =
            names(claims, goal) ? new ArrayList<>() : wayTo(goal, claims, untried);
        if (way != null) {
          way.add(0, diversion);
          return way;
        }
      }
    }
    return null;
  }

  private boolean names(Claims claims, List<Party> parties) {
    for (Party party : parties) {
      if (claims.callees().stream().noneMatch(callee -> names(callee, party))) {
        return false;
      }
    }
    return true;
  }

  /** A signer with no number plan signs the callee as it was dialled. */
  private boolean names(Identifier callee, Party party) {
    return party.is(callee)
        || (callee.isNumber() && numberPlan.apply(callee.value()).equals(party.digits()));
  }
}
