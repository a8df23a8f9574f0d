package dev.proxychain.internal.chain;

import java.util.ArrayList;
import java.util.List;

/**
 * A user agent's access to a chain, which it spends backwards. It keeps every √l-th value and the
 * stretch in use: about 2√l values, and one hash per request on average. Not thread-safe.
 */
public final class ChainCache<V> {
  /** Hashes a chain forwards. */
  public interface Walker<V> {
    /** Returns {@code x[to]}, given {@code x[from]}. */
    V walk(V value, int from, int to);
  }

  private final Walker<V> walker;
  private final int stride;
  private final List<V> checkpoints;
  private List<V> stretch = List.of();
  private int stretchStart = -1;

  public ChainCache(int length, V root, Walker<V> walker) {
    this.walker = walker;
    this.stride = (int) Math.ceil(Math.sqrt(length));
    this.checkpoints = values(root, 0, stride, (length - 1) / stride + 1);
  }

  /** Returns {@code x[index]}, for {@code 0 <= index < l}. */
  public V valueAt(int index) {
    int start = index - index % stride;
    if (start != stretchStart) {
      stretch = values(checkpoints.get(index / stride), start, 1, stride);
      stretchStart = start;
    }
    return stretch.get(index - start);
  }

  private List<V> values(V first, int firstIndex, int step, int count) {
    List<V> values = new ArrayList<>(count);
    values.add(first);
    for (int n = 1; n < count; n++) {
      int index = firstIndex + n * step;
      values.add(walker.walk(values.get(n - 1), index - step, index));
    }
    return values;
  }
}
