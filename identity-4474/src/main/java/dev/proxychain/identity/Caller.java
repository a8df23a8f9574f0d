package dev.proxychain.identity;

import dev.proxychain.AuthenticatedUser;
import dev.proxychain.RequestView;
import dev.proxychain.identity.internal.passport.Identifier;
import dev.proxychain.identity.internal.passport.Party;
import dev.proxychain.internal.credential.CachedAccount;
import dev.proxychain.internal.credential.Internals;
import dev.proxychain.internal.directory.NumberRange;
import dev.proxychain.internal.directory.Realms;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.NameAddress;
import dev.proxychain.internal.sip.RequestFields;
import dev.proxychain.internal.sip.SipUri;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An address under which a request presents its caller, and whether its sender owns it. */
record Caller(Party party, Ownership ownership) {
  enum Ownership {
    /** It is the account's own, or the sender speaks for anybody. */
    OWN,
    /** The operator lets the account show this number, which it does not own. */
    LENT,
    /** The account has no claim to it. */
    FOREIGN,
    /** It is the account's name, but in a PASSporT's spelling it could be another's. */
    AMBIGUOUS
  }

  /** Returns where SHAKEN looks, in order: asserted numbers, From, and other asserted addresses. */
  static List<Party> presentedIn(RequestView request, UnaryOperator<String> numberPlan)
      throws MalformedException {
    List<Party> parties = new ArrayList<>(3);
    List<Party> names = new ArrayList<>(1);
    for (Party asserted : assertedIn(request, numberPlan)) {
      (asserted.isNumber() ? parties : names).add(asserted);
    }
    Party from = Party.of(RequestFields.from(request).uri(), numberPlan);
    names.add(from.isAnonymous() ? names.size() : 0, from);
    parties.addAll(names);
    return parties;
  }

  /** If the header cannot be read, From is still there to sign. */
  private static List<Party> assertedIn(RequestView request, UnaryOperator<String> numberPlan) {
    try {
      List<Party> asserted = new ArrayList<>(2);
      for (NameAddress address : NameAddress.parseAll(request.headers("P-Asserted-Identity"))) {
        asserted.add(Party.of(address.uri(), numberPlan));
      }
      return asserted;
    } catch (MalformedException e) {
      return List.of();
    }
  }

  static Caller of(Party party, @Nullable AuthenticatedUser sender) {
    if (sender == null) {
      return new Caller(party, Ownership.OWN);
    }
    Realms realms = Internals.get().realmsOf(sender);
    CachedAccount account = Internals.get().accountOf(sender);
    String id = account.accountId();
    long own = party.isNumber() ? realms.ownNumberIn(party.parsed(), id) : NumberRange.NONE;
    if (own != NumberRange.NONE) {
      return new Caller(party.withNumber(Long.toString(own)), Ownership.OWN);
    }
    long number = party.isNumber() ? NumberRange.numberIn("+" + party.digits()) : NumberRange.NONE;
    String owner = number == NumberRange.NONE ? null : realms.directory().ownerOf(number);
    if (id.equals(owner)) {
      return new Caller(party, Ownership.OWN);
    }
    if (party.address().equals(sender.address().orElse(""))
        || realms.owns(id, account.profile(), party.parsed())) {
      boolean ambiguous =
          party.respells(sender.username())
              || (owner != null && !realms.of(owner).equals(realms.of(id)));
      return new Caller(
          party, ambiguous ? Ownership.AMBIGUOUS : owner == null ? Ownership.OWN : Ownership.LENT);
    }
    boolean lent = number != NumberRange.NONE && number == realms.callerIdOf(id, account.profile());
    return new Caller(party, lent ? Ownership.LENT : Ownership.FOREIGN);
  }

  /**
   * Returns what SHAKEN may attest, or null if it may not sign this caller.
   *
   * @param chosenForCall whether the application has judged this very call, and knows the number
   */
  @Nullable Attestation attestation(Attestation most, boolean chosenForCall) {
    return switch (ownership) {
      case OWN -> most;
      case LENT -> most == Attestation.A ? Attestation.B : most;
      case FOREIGN -> chosenForCall && most != Attestation.A && party.isNumber() ? most : null;
      case AMBIGUOUS -> null;
    };
  }

  /** Only the callee of a call can have forwarded it. */
  static boolean mayDivert(Identifier callee, @Nullable AuthenticatedUser sender) {
    if (sender == null) {
      return true;
    }
    // The account may be named after the number, with or without the plus.
    String address = callee.value() + "@" + sender.realm();
    return callee.isNumber()
        ? owns("tel:+" + callee.value(), sender)
            || owns("sip:+" + address, sender)
            || owns("sip:" + address, sender)
        : owns(callee.value(), sender);
  }

  private static boolean owns(String address, AuthenticatedUser sender) {
    try {
      return of(Party.of(address, UnaryOperator.identity()), sender).ownership == Ownership.OWN;
    } catch (MalformedException e) {
      return false;
    }
  }

  /** Returns how a sender's dialling is read: by its realm's country, and else by the plan. */
  static UnaryOperator<String> dialling(
      @Nullable AuthenticatedUser sender, UnaryOperator<String> numberPlan) {
    if (sender == null) {
      return numberPlan;
    }
    return digits -> {
      Realms realms = Internals.get().realmsOf(sender);
      long number =
          realms.numberIn(
              new SipUri("tel", digits, "", 0, ""),
              realms.of(Internals.get().accountOf(sender).accountId()));
      return number == NumberRange.NONE ? numberPlan.apply(digits) : Long.toString(number);
    };
  }
}
