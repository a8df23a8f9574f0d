package dev.proxychain.proxy.registrar;

import static java.util.Objects.requireNonNullElse;

import dev.proxychain.internal.sip.AccountIds;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.Realm;
import dev.proxychain.internal.sip.SipUri;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Finds addresses by something in their bindings. Thread-safe, with one writer for an address. */
final class AddressIndex {
  // Two are enough to know that a contact is ambiguous, until one of them goes.
  private static final int MAX_ADDRESSES_OF_A_CONTACT = 8;

  // For contacts whose user is not that of their address, which could not be found otherwise.
  private final Map<String, List<String>> byContact = new ConcurrentHashMap<>();
  private final Map<String, Set<String>> byAlias = new ConcurrentHashMap<>();

  /** Returns the addresses at which such a Contact may be registered, but for that of its user. */
  List<String> withOtherContact(SipUri contact, Realm realm) {
    return byContact.getOrDefault(keyOf(contact, AccountIds.realmOf(realm.idOf(""))), List.of());
  }

  Set<String> withAlias(String alias) {
    return byAlias.getOrDefault(alias, Set.of());
  }

  boolean hasAliases() {
    return !byAlias.isEmpty();
  }

  void replace(String address, List<Binding> old, List<Binding> now) {
    for (Binding binding : old) {
      indexContact(address, binding, false);
      for (String alias : binding.aliases()) {
        // A refresh must not make a call miss the phone.
        if (now.stream().noneMatch(kept -> kept.aliases().contains(alias))) {
          byAlias.computeIfPresent(
              alias,
              (key, holders) -> holders.remove(address) && holders.isEmpty() ? null : holders);
        }
      }
    }
    for (Binding binding : now) {
      indexContact(address, binding, true);
      for (String alias : binding.aliases()) {
        byAlias.compute(
            alias,
            (key, known) -> {
              Set<String> holders = known != null ? known : ConcurrentHashMap.newKeySet(1);
              holders.add(address);
              return holders;
            });
      }
    }
  }

  private void indexContact(String address, Binding binding, boolean present) {
    String contact = binding.contact();
    if (contact.isEmpty() || contact.regionMatches(0, address, 0, address.indexOf('@') + 1)) {
      return;
    }
    try {
      byContact.compute(
          keyOf(SipUri.parse(contact), AccountIds.realmOf(binding.account())),
          (key, known) -> {
            List<String> addresses = new ArrayList<>(requireNonNullElse(known, List.of()));
            addresses.remove(address);
            if (present && addresses.size() < MAX_ADDRESSES_OF_A_CONTACT) {
              addresses.add(address);
            }
            return addresses.isEmpty() ? null : List.copyOf(addresses);
          });
    } catch (MalformedException e) {
      throw new IllegalArgumentException("A Contact is checked before it is stored", e);
    }
  }

  private static String keyOf(SipUri contact, String realm) {
    return contact.user() + "@" + contact.host() + ":" + contact.port() + "/" + realm;
  }
}
