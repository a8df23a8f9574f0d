package dev.proxychain.identity;

import dev.proxychain.identity.internal.passport.Claims;
import dev.proxychain.identity.internal.passport.Identifier;
import dev.proxychain.identity.internal.passport.Party;
import dev.proxychain.internal.sip.MalformedException;
import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What to {@linkplain IdentitySigner#sign(Passport) sign} for a call, with no SIP message. A party
 * is a telephone number, with or without its plus sign, or a URI. Immutable.
 *
 * <pre>{@code
 * var passport = Passport.shaken("+12025550100", List.of("+12025550199"), Origination.of(Attestation.A));
 * signer.sign(passport).thenAccept(result -> ...);
 * }</pre>
 *
 * <p>Nothing here authenticates the caller: the signer vouches for whatever you put in it.
 */
public final class Passport {
  private final String caller;
  private final List<String> callees;
  private final @Nullable Origination origination;
  private final @Nullable String divertedFrom;
  private final @Nullable Instant issuedAt;

  private Passport(
      String caller,
      List<String> callees,
      @Nullable Origination origination,
      @Nullable String divertedFrom,
      @Nullable Instant issuedAt) {
    this.caller = caller;
    this.callees = List.copyOf(callees);
    this.origination = origination;
    this.divertedFrom = divertedFrom;
    this.issuedAt = issuedAt;
  }

  /** Returns a plain PASSporT (RFC 8225). */
  public static Passport of(String caller, List<String> callees) {
    return new Passport(caller, callees, null, null, null);
  }

  /** Returns a SHAKEN PASSporT (RFC 8588). */
  public static Passport shaken(String caller, List<String> callees, Origination origination) {
    return new Passport(caller, callees, origination, null, null);
  }

  /** Returns a PASSporT that says that a signed call was forwarded (RFC 8946). */
  public static Passport div(String caller, String divertedFrom, List<String> callees) {
    return new Passport(caller, callees, null, divertedFrom, null);
  }

  /** Returns the same with this {@code iat}, instead of the time of signing. */
  public Passport issuedAt(Instant time) {
    return new Passport(caller, callees, origination, divertedFrom, time);
  }

  Claims claims(UnaryOperator<String> numberPlan, long now) throws MalformedException {
    Identifier orig = Party.named(caller, numberPlan).identifier();
    List<Identifier> dest =
        Party.named(callees, numberPlan).stream().map(Party::identifier).distinct().toList();
    long time = issuedAt == null ? now : issuedAt.getEpochSecond();
    return divertedFrom == null
        ? Claims.of(orig, dest, time, new byte[0], origination)
        : Claims.diversion(orig, Party.named(divertedFrom, numberPlan).identifier(), dest, time);
  }
}
