package com.example.registrar;

import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Where each user's phones are, in memory. Only authenticated users get here, which bounds it. */
@Component
class Bindings {
  private static final int MAX_CONTACTS = 5;

  private final Map<String, Map<String, Instant>> byUser = new HashMap<>();

  /**
   * Gives contacts their new expiry, and returns all that the user now has; or changes nothing and
   * returns empty, if those would be too many.
   */
  synchronized Optional<Map<String, Instant>> update(
      String user, Map<String, Instant> changes, Instant now) {
    var contacts = new HashMap<>(byUser.getOrDefault(user, Map.of()));
    contacts.putAll(changes);
    contacts.values().removeIf(expiry -> !expiry.isAfter(now));
    if (contacts.size() > MAX_CONTACTS) {
      return Optional.empty();
    }
    byUser.put(user, contacts);
    return Optional.of(Map.copyOf(contacts));
  }

  synchronized void remove(String user) {
    byUser.remove(user);
  }
}
