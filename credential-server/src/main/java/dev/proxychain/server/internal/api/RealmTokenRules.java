package dev.proxychain.server.internal.api;

import dev.proxychain.internal.directory.CallLimits;
import dev.proxychain.internal.directory.Realms;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.Realm;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.server.internal.admin.LimitFields;
import dev.proxychain.server.internal.admin.UserFields;
import dev.proxychain.server.internal.admin.UserView;
import dev.proxychain.server.internal.http.JsonBody;
import dev.proxychain.server.internal.http.Problem;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a token that is held to a realm may not do to an account: take an identity that counts
 * outside the realm, take anything that realms share, or change a limit. It may repeat what the
 * operator has set, so that what it has read can be sent back, and what it leaves out of that
 * stays.
 */
final class RealmTokenRules {
  private final String realm;
  private final JsonBody body;
  private final @Nullable UserView stored;

  /** The stored account is null if it is new, and otherwise locked. */
  RealmTokenRules(String realm, JsonBody body, @Nullable UserView stored) {
    this.realm = realm;
    this.body = body;
    this.stored = stored;
  }

  /**
   * An account's name is asserted, and a carrier would show one of digits as the caller's number.
   */
  void checkName(String name) {
    if (stored == null && readsAsNumber(name)) {
      throw refused("name", "add an account whose name reads as a telephone number");
    }
  }

  /** Refuses a change of the operator's fields, and fills them in as they are stored. */
  void keepOperatorsFields(UserFields fields, boolean replaces, boolean hasSecret) {
    if (body.has("proxies")) {
      throw refused("proxies", "choose proxies");
    }
    fields.proxies(stored == null ? null : stored.proxies());
    String callerId = stored == null ? "" : stored.callerId();
    requireSame("callerId", body.textOrNull("callerId"), callerId, "change a caller id");
    fields.callerId(callerId);
    keepLimits(fields);
    keepAliases(fields, replaces);
    if (!hasSecret) {
      keepAddresses(fields);
    }
  }

  // They cap what a stolen password costs the operator, and a token can be stolen too.
  private void keepLimits(UserFields fields) {
    CallLimits kept = stored == null ? CallLimits.NONE : stored.limits();
    CallLimits asked = LimitMembers.read(body).applyTo(kept);
    if (!asked.equals(kept)) {
      throw refused(
          asked.maxCalls() != kept.maxCalls()
              ? LimitMembers.MAX_CALLS
              : LimitMembers.CALLS_PER_MINUTE,
          "change a call limit");
    }
    fields.limits(LimitFields.of(kept));
  }

  private void keepAliases(UserFields fields, boolean replaces) {
    List<String> operators = stored == null ? List.of() : outsideIn(stored.aliases());
    requireSame(
        "aliases",
        body.texts("aliases").map(this::outsideIn).map(Set::copyOf),
        Set.copyOf(operators),
        "add or remove an alias that reads as a number or is not sip:NAME@" + realm);
    if (replaces && !body.has("aliases")) {
      fields.aliases(operators);
    }
  }

  // Whatever comes from these addresses is taken for this account, whichever realm it names.
  private void keepAddresses(UserFields fields) {
    if (stored == null || !stored.schemes().isEmpty()) {
      throw refused(stored == null ? "password" : "noSecret", "make an account that has no secret");
    }
    String change = "change the addresses of an account that has no secret";
    requireSame("sources", body.texts("sources"), stored.sources(), change);
    requireSame("contact", body.textOrNull("contact"), stored.contact(), change);
    fields.sources(stored.sources()).contact(stored.contact());
  }

  private List<String> outsideIn(List<String> aliases) {
    return aliases.stream().filter(this::countsOutside).toList();
  }

  // The realm's name stands for all its domains, and unlike them never passes to another realm.
  private boolean countsOutside(String alias) {
    try {
      SipUri uri = SipUri.parse(alias);
      return !uri.isSip()
          || !Realm.comparable(uri.host()).equals(Realm.comparable(realm))
          || readsAsNumber(uri.user());
    } catch (MalformedException e) {
      throw Problem.invalid("aliases", "An alias is a URI, such as sip:sales@" + realm + ".");
    }
  }

  // Errs towards a number, since a carrier may accept any separators, escapes and parameters.
  private static boolean readsAsNumber(String user) {
    String dialled = user.split("[;@]", 2)[0].replaceAll("%\\p{XDigit}{2}", "0");
    return dialled.startsWith("+")
        || (dialled.codePoints().noneMatch(Character::isLetter)
            && dialled.codePoints().filter(Character::isDigit).count()
                >= Realms.MIN_NATIONAL_DIGITS);
  }

  private static <T> void requireSame(String field, Optional<T> given, T kept, String change) {
    if (given.isPresent() && !given.get().equals(kept)) {
      throw refused(field, change);
    }
  }

  private static Problem refused(String field, String change) {
    return Problem.forbidden(
        field, "A token that is held to a realm may not " + change + ". Ask the operator.");
  }
}
