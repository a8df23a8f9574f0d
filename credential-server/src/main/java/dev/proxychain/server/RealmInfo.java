package dev.proxychain.server;

import dev.proxychain.server.internal.admin.RealmView;
import java.util.List;
import java.util.Optional;

/**
 * A realm as it was when {@link Provisioning} read it. Immutable. It does not follow later changes,
 * and {@link Provisioning#changeRealm} refuses one that is out of date.
 */
public final class RealmInfo {
  private final RealmView view;

  RealmInfo(RealmView view) {
    this.view = view;
  }

  /** Returns its name, as challenges spell it. */
  public String name() {
    return view.settings().name();
  }

  /** Returns the hosts that count as it besides its name. */
  public List<String> domains() {
    return view.settings().domains();
  }

  /** Returns the ISO 3166 code by which its national numbers are read. */
  public Optional<String> country() {
    return Optional.of(view.settings().country()).filter(text -> !text.isEmpty());
  }

  /** Returns the realms that may call its extensions, or {@code *} for all. */
  public List<String> callers() {
    return view.settings().callers();
  }

  /** Returns how many calls an account with no limit of its own may make at one time. */
  public CallLimit maxCalls() {
    return new CallLimit(view.settings().limits().maxCalls());
  }

  /** Returns how many calls an account with no limit of its own may start in a minute. */
  public CallLimit callsPerMinute() {
    return new CallLimit(view.settings().limits().callsPerMinute());
  }

  long version() {
    return view.version();
  }

  @Override
  public String toString() {
    return "RealmInfo[" + name() + "]";
  }
}
