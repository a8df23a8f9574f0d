package dev.proxychain.server;

import dev.proxychain.server.internal.admin.UserView;
import java.util.List;
import java.util.Optional;

/**
 * An account as it was when {@link Provisioning} read it, without its secret and its numbers.
 * Immutable. It does not follow later changes, so make a change that depends on it with {@link
 * Provisioning#changeAccount(AccountInfo, AccountChange)}, which refuses one that is out of date.
 */
public final class AccountInfo {
  private final UserView view;

  AccountInfo(UserView view) {
    this.view = view;
  }

  /** Returns its realm's name. */
  public String realm() {
    return view.realm();
  }

  /** Returns its name in that realm. */
  public String name() {
    return view.name();
  }

  /** Returns whether it may authenticate. */
  public boolean isEnabled() {
    return view.enabled();
  }

  /** Returns false for a trunk that is known by its sources. */
  public boolean hasSecret() {
    return !view.schemes().isEmpty();
  }

  /** Returns its addresses besides its own. */
  public List<String> aliases() {
    return view.aliases();
  }

  /** Returns the ids of the proxies that preload it. */
  public List<String> proxies() {
    return view.proxies();
  }

  /** Returns the networks that it may send from; none for anywhere. */
  public List<String> sources() {
    return view.sources();
  }

  /** Returns the number that is asserted when it shows one that it does not own. */
  public Optional<String> callerId() {
    return Optional.of(view.callerId()).filter(text -> !text.isEmpty());
  }

  /** Returns where it is reached, if it has no secret. */
  public Optional<String> contact() {
    return Optional.of(view.contact()).filter(text -> !text.isEmpty());
  }

  /** Returns how many calls it may make at one time. */
  public CallLimit maxCalls() {
    return new CallLimit(view.limits().maxCalls());
  }

  /** Returns how many calls it may start in a minute. */
  public CallLimit callsPerMinute() {
    return new CallLimit(view.limits().callsPerMinute());
  }

  long version() {
    return view.version();
  }

  @Override
  public String toString() {
    return "AccountInfo[" + name() + "@" + realm() + "]";
  }
}
