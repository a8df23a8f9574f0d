package dev.proxychain.internal.table;

import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.jspecify.annotations.Nullable;

/**
 * A thread-safe map of bounded size that forgets what was written longest ago. Entries go into a
 * young generation; when that holds half of the capacity, the old one is dropped whole.
 */
public final class RecentMap<K, V> {
  private record Generations<K, V>(ConcurrentMap<K, V> young, ConcurrentMap<K, V> old) {}

  private final int generationSize;
  private volatile Generations<K, V> generations = empty();

  public RecentMap(int capacity) {
    this.generationSize = Math.max(1, capacity / 2);
  }

  private static <K, V> Generations<K, V> empty() {
    return new Generations<>(new ConcurrentHashMap<>(), new ConcurrentHashMap<>());
  }

  public @Nullable V get(K key) {
    Generations<K, V> now = generations;
    V value = now.young().get(key);
    return value != null ? value : now.old().get(key);
  }

  /** Returns the value, and keeps it from being forgotten soon. */
  public @Nullable V touch(K key) {
    V value = generations.young().get(key);
    return value != null ? value : promote(key);
  }

  private synchronized @Nullable V promote(K key) {
    V value = get(key);
    if (value != null) {
      put(key, value);
    }
    return value;
  }

  public synchronized void put(K key, V value) {
    Generations<K, V> now = generations;
    now.young().put(key, value);
    if (now.young().size() >= generationSize) {
      generations = new Generations<>(new ConcurrentHashMap<>(), now.young());
    }
  }

  public synchronized void remove(K key) {
    generations.old().remove(key);
    generations.young().remove(key);
  }

  public synchronized void clear() {
    generations = empty();
  }
}
