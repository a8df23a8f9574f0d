package dev.proxychain.internal.directory;

import dev.proxychain.internal.sip.Realm;
import dev.proxychain.internal.table.Heap;
import java.math.BigInteger;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a proxy must know before it knows the account: which realm a host is, who owns a number, and
 * which trunk is at an address. It holds all of that, so that no look-up waits for a server.
 * Thread-safe.
 */
public final class Directory {
  private static final int BYTES_PER_KEY = 160;

  /** The most hosts, ranges and sources together. */
  public static final long CAPACITY = Heap.part(4) / BYTES_PER_KEY;

  private record Source(Cidr network, DirectoryEntry.Trunk trunk) {}

  private static final class Tables {
    final Map<String, RealmSettings> realms = new ConcurrentHashMap<>();
    final Map<String, RealmSettings> byHost = new ConcurrentHashMap<>();
    final NavigableMap<Long, DirectoryEntry.Numbers> numbers = new ConcurrentSkipListMap<>();
    final Map<String, DirectoryEntry.Trunk> trunks = new ConcurrentHashMap<>();
    final NavigableMap<BigInteger, Source> bySource = new ConcurrentSkipListMap<>();

    long keys() {
      return (long) byHost.size() + numbers.size() + bySource.size();
    }
  }

  private volatile Tables tables = new Tables();

  public @Nullable RealmSettings realm(String name) {
    return tables.realms.get(name);
  }

  /** Takes a host as {@link Realm#comparable} writes it. */
  @Nullable RealmSettings realmAt(String host) {
    return tables.byHost.get(host);
  }

  boolean hasRealms() {
    return !tables.realms.isEmpty();
  }

  boolean hasNumbers() {
    return !tables.numbers.isEmpty();
  }

  /** Returns the id of the account that owns the number, or null. */
  public @Nullable String ownerOf(long number) {
    var below = tables.numbers.floorEntry(number);
    return below != null && below.getValue().range().contains(number)
        ? below.getValue().accountId()
        : null;
  }

  public DirectoryEntry.@Nullable Trunk trunk(String accountId) {
    return tables.trunks.get(accountId);
  }

  /** Returns the trunk that this address authenticates, or null. */
  public DirectoryEntry.@Nullable Trunk trunkAt(InetAddress address) {
    NavigableMap<BigInteger, Source> sources = tables.bySource;
    var below = sources.isEmpty() ? null : sources.floorEntry(Cidr.positionOf(address));
    return below != null && below.getValue().network().contains(address)
        ? below.getValue().trunk()
        : null;
  }

  /** Applies an entry, and returns false if it is new and there is no room for it. */
  public synchronized boolean apply(DirectoryEntry entry) {
    Tables now = tables;
    boolean full = now.keys() >= CAPACITY;
    if (entry instanceof DirectoryEntry.Realm realm) {
      String name = realm.settings().name();
      if (full && !now.realms.containsKey(name)) {
        return false;
      }
      hostsOf(realm.settings()).forEach(host -> now.byHost.put(host, realm.settings()));
      RealmSettings old = now.realms.put(name, realm.settings());
      forget(realm.settings().equals(old) ? null : old);
    } else if (entry instanceof DirectoryEntry.Numbers numbers) {
      long first = numbers.range().first();
      if (full && !now.numbers.containsKey(first)) {
        return false;
      }
      // One account may own very many.
      now.numbers.put(
          first, new DirectoryEntry.Numbers(numbers.range(), numbers.accountId().intern()));
    } else if (entry instanceof DirectoryEntry.Trunk trunk) {
      if (full && !now.trunks.containsKey(trunk.accountId())) {
        return false;
      }
      sourcesOf(trunk).forEach(source -> now.bySource.put(source.network().first(), source));
      DirectoryEntry.Trunk old = now.trunks.put(trunk.accountId(), trunk);
      forget(trunk.equals(old) ? null : old);
    } else if (entry instanceof DirectoryEntry.NoRealm gone) {
      forget(now.realms.remove(gone.name()));
    } else if (entry instanceof DirectoryEntry.NoNumbers gone) {
      now.numbers.remove(gone.first());
    } else {
      forget(now.trunks.remove(((DirectoryEntry.NoTrunk) entry).accountId()));
    }
    return true;
  }

  // Only what still leads to the old entry, since a host or a source may have moved to another.
  private void forget(@Nullable RealmSettings old) {
    if (old != null) {
      hostsOf(old).forEach(host -> tables.byHost.remove(host, old));
    }
  }

  private void forget(DirectoryEntry.@Nullable Trunk old) {
    if (old != null) {
      sourcesOf(old).forEach(source -> tables.bySource.remove(source.network().first(), source));
    }
  }

  private static Stream<String> hostsOf(RealmSettings realm) {
    return Stream.concat(Stream.of(realm.name()), realm.domains().stream()).map(Realm::comparable);
  }

  /** Leaves out a network that lies within another, and would hide the rest of that one. */
  private static Stream<Source> sourcesOf(DirectoryEntry.Trunk trunk) {
    List<Cidr> all = trunk.profile().sources();
    return all.stream()
        .filter(network -> all.stream().noneMatch(network::isPartOf))
        .map(network -> new Source(network, trunk));
  }

  /** Takes over all entries of another directory at once. That one must not be used again. */
  public synchronized void replaceWith(Directory other) {
    tables = other.tables;
  }
}
