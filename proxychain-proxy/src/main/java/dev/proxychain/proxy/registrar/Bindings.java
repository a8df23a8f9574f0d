package dev.proxychain.proxy.registrar;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.proxychain.internal.table.Heap;
import dev.proxychain.proxy.transport.Listeners;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The bindings of every address. Thread-safe. */
public final class Bindings implements AutoCloseable {
  /** The most bindings of all addresses together. */
  public static final int DEFAULT_CAPACITY = 500_000;

  private static final int LOCKS = 256;

  private final Map<String, List<Binding>> byAddress = new ConcurrentHashMap<>();
  final AddressIndex index = new AddressIndex();
  private final Object[] locks = Stream.generate(Object::new).limit(LOCKS).toArray();
  private final AtomicInteger count = new AtomicInteger();
  private final AtomicLong heapBytes = new AtomicLong();
  private final int capacity;
  private final Clock clock;
  private @Nullable Journal journal;
  private volatile @Nullable SharedBindings shared;

  /** Creates a table that lives in memory only, until {@link #keepIn} is called. */
  public Bindings(int capacity, Clock clock) {
    this.capacity = capacity;
    this.clock = clock;
  }

  /** Loads what the file holds from the last run, and writes every change to it from now on. */
  public void keepIn(Path file, Listeners listeners) throws IOException {
    var opened = new Journal(file, byAddress);
    journal = opened;
    if (Files.exists(file)) {
      BindingFormat.read(file, listeners, (address, bindings) -> set(address, live(bindings)));
    }
    opened.start();
  }

  void shareThrough(SharedBindings cluster) {
    shared = cluster;
  }

  /** Returns null for a proxy on its own. */
  @Nullable SharedBindings shared() {
    return shared;
  }

  /** Returns how many there are. One that has expired counts until it is swept away. */
  public int count() {
    return count.get();
  }

  long nowMillis() {
    return clock.millis();
  }

  /** Returns the monitor to hold from reading an address's bindings until they are replaced. */
  Object lockOf(String address) {
    return locks[Math.floorMod(address.hashCode(), LOCKS)];
  }

  List<Binding> of(String address) {
    return live(byAddress.getOrDefault(address, List.of()));
  }

  /** Returns an address's bindings at every proxy of the cluster. */
  List<Binding> everywhere(String address) {
    SharedBindings cluster = shared;
    return cluster == null ? of(address) : cluster.of(address);
  }

  /** Returns whether {@link #replace} may be called with these bindings. */
  boolean hasRoom(String address, List<Binding> wanted) {
    List<Binding> old = byAddress.getOrDefault(address, List.of());
    int more = wanted.size() - old.size();
    long moreBytes = heapBytes(address, wanted) - heapBytes(address, old);
    // A refresh may be a little larger than what it replaces, and must not fail for that.
    long maxBytes = Heap.part(more > 0 ? 4 : 3);
    return (more <= 0 || count.get() + more <= capacity)
        && (moreBytes <= 0 || heapBytes.get() + moreBytes <= maxBytes)
        && (journal == null || !journal.isFull());
  }

  private static long heapBytes(String address, List<Binding> bindings) {
    long bytes = 0;
    for (int n = 0; n < bindings.size(); n++) {
      bytes += address.length() + bindings.get(n).heapBytes();
    }
    return bytes;
  }

  /** Takes effect at once, and completes when the change would survive this process. */
  CompletableFuture<?> replace(String address, List<Binding> bindings) {
    List<Binding> fixed = List.copyOf(bindings);
    synchronized (lockOf(address)) {
      set(address, fixed);
      SharedBindings cluster = shared;
      if (cluster != null) {
        cluster.onChange(address);
      }
      return journal == null ? completedFuture(fixed) : journal.append(address, fixed);
    }
  }

  void remove(String address, Binding binding) {
    synchronized (lockOf(address)) {
      List<Binding> rest = new ArrayList<>(of(address));
      if (rest.remove(binding)) {
        var unused = replace(address, rest);
      }
    }
  }

  /** Puts a binding in another's place, unless that has gone or there is no room. */
  void amend(String address, Binding old, Binding amended) {
    synchronized (lockOf(address)) {
      List<Binding> all = new ArrayList<>(of(address));
      if (Collections.replaceAll(all, old, amended) && hasRoom(address, all)) {
        var unused = replace(address, all);
      }
    }
  }

  /** Returns every address, with no harm from changes in the meantime. */
  Iterator<String> addresses() {
    return byAddress.keySet().iterator();
  }

  Stream<String> addressStream() {
    return byAddress.keySet().stream();
  }

  /** Forgets an address's expired bindings, and returns the others. */
  List<Binding> sweep(String address) {
    synchronized (lockOf(address)) {
      List<Binding> all = byAddress.getOrDefault(address, List.of());
      List<Binding> live = live(all);
      if (live.size() < all.size()) {
        set(address, live);
      }
      return live;
    }
  }

  private List<Binding> live(List<Binding> bindings) {
    for (int n = 0; n < bindings.size(); n++) {
      long now = clock.millis();
      if (bindings.get(n).expiresAtMillis() <= now) {
        return bindings.stream().filter(binding -> binding.expiresAtMillis() > now).toList();
      }
    }
    return bindings;
  }

  private void set(String address, List<Binding> bindings) {
    List<Binding> old =
        requireNonNullElse(
            bindings.isEmpty() ? byAddress.remove(address) : byAddress.put(address, bindings),
            List.of());
    index.replace(address, old, bindings);
    count.addAndGet(bindings.size() - old.size());
    heapBytes.addAndGet(heapBytes(address, bindings) - heapBytes(address, old));
  }

  @Override
  public void close() throws IOException {
    if (journal != null) {
      journal.close();
    }
  }
}
