package dev.proxychain.benchmarks.testbed.endurance;

import dev.proxychain.runtime.Failure;
import dev.proxychain.server.internal.account.Accounts;
import dev.proxychain.server.internal.account.User;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The accounts that a home must have, by what it has acknowledged. Thread-safe. */
final class ExpectedAccounts {
  /** What a change makes of each account that it touches; empty for one that it removes. */
  record Change(Map<String, Optional<User>> results) {}

  private final Map<String, User> expected = new HashMap<>();
  private final List<Change> inDoubt = new ArrayList<>();

  synchronized Optional<User> find(String name) {
    return Optional.ofNullable(expected.get(name));
  }

  synchronized void acknowledged(Change change) {
    change
        .results()
        .forEach((name, result) -> expected.compute(name, (n, old) -> result.orElse(null)));
  }

  /** Notes a change that a kill cut off: all of it may be there, or none. */
  synchronized void cutOff(Change change) {
    inDoubt.add(change);
  }

  /** Fails unless the accounts are exactly the expected ones, secrets included. */
  synchronized void check(Accounts accounts) {
    Map<String, User> found = new HashMap<>();
    accounts.scan(null, page -> page.forEach(one -> found.put(one.accountId(), one.user())));
    for (Change change : inDoubt) {
      if (change.results().entrySet().stream()
          .allMatch(one -> one.getValue().equals(Optional.ofNullable(found.get(one.getKey()))))) {
        acknowledged(change);
      }
    }
    inDoubt.clear();
    long wrong =
        Stream.concat(found.keySet().stream(), expected.keySet().stream())
            .distinct()
            .filter(name -> !find(name).equals(Optional.ofNullable(found.get(name))))
            .count();
    if (wrong > 0) {
      throw new Failure(wrong + " accounts are not as they were acknowledged");
    }
  }
}
