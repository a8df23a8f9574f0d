package dev.proxychain.server;

import static java.util.Objects.requireNonNull;

import dev.proxychain.AccountKey;
import dev.proxychain.server.internal.admin.LimitFields;
import dev.proxychain.server.internal.admin.UserFields;
import java.util.List;

/**
 * The settings to give an account in {@link Provisioning#addAccount} or {@code changeAccount},
 * which checks them. What is not named keeps its value, and a list replaces the whole of the one
 * before.
 *
 * <pre>{@code
 * new AccountChange().password(password).aliases(List.of("tel:+15550100"))
 * }</pre>
 *
 * <p>It is not thread-safe. It holds its secret as it was given, so do not keep it; it never prints
 * it.
 */
public final class AccountChange {
  private final UserFields fields = new UserFields();
  private LimitFields limits = LimitFields.NONE;

  /** Names nothing yet. */
  public AccountChange() {}

  /**
   * Sets a password, of which only hashes are stored. In a new account it allows Proxychain and
   * Digest.
   */
  public AccountChange password(String password) {
    fields.password(requireNonNull(password));
    return this;
  }

  /** Sets a key, such as one from {@link AccountKey#generate}. It allows Proxychain only. */
  public AccountChange key(AccountKey key) {
    fields.key(requireNonNull(key));
    return this;
  }

  /**
   * Takes its secret away, so that whatever comes from its sources is taken for it. That is unsafe
   * where source addresses can be forged, as over UDP from the Internet.
   */
  public AccountChange noSecret() {
    fields.noSecret();
    return this;
  }

  /**
   * Lets it authenticate, as a new account does, or stops that and ends its registrations and
   * calls.
   */
  public AccountChange enabled(boolean enabled) {
    fields.enabled(enabled);
    return this;
  }

  /** Sets the addresses that it may use besides its own, such as {@code tel:+15550100}. */
  public AccountChange aliases(List<String> aliases) {
    fields.aliases(List.copyOf(aliases));
    return this;
  }

  /** Sets the ids of the proxies that preload it. */
  public AccountChange proxies(List<String> proxies) {
    fields.proxies(List.copyOf(proxies));
    return this;
  }

  /**
   * Sets the networks that it may send from, such as {@code 192.0.2.0/24}; none for anywhere. A new
   * account with sources and no secret is authenticated by them alone.
   */
  public AccountChange sources(List<String> sources) {
    fields.sources(List.copyOf(sources));
    return this;
  }

  /** Sets the number to assert when it shows one that it does not own; empty for none. */
  public AccountChange callerId(String number) {
    fields.callerId(requireNonNull(number));
    return this;
  }

  /**
   * Sets where it is reached if it has no secret, such as {@code sip:192.0.2.10:5060}; empty for
   * port 5060 of its first source.
   */
  public AccountChange contact(String uri) {
    fields.contact(requireNonNull(uri));
    return this;
  }

  /** Sets how many calls it may make at one time. */
  public AccountChange maxCalls(CallLimit limit) {
    limits = limits.withMaxCalls(limit.value);
    return this;
  }

  /** Sets how many calls it may start in a minute. */
  public AccountChange callsPerMinute(CallLimit limit) {
    limits = limits.withCallsPerMinute(limit.value);
    return this;
  }

  UserFields fields() {
    return fields.limits(limits);
  }
}
