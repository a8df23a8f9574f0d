package dev.proxychain.proxy;

import static java.util.Objects.requireNonNull;

import io.netty.util.collection.LongObjectHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The requests of one worker that wait for a credential, a filter or the disk. */
final class WaitingRoom {
  private static final class Place {
    long bytes;
    @Nullable Runnable cancel;
  }

  // By transaction id. Only the worker uses it.
  private final LongObjectHashMap<Place> places = new LongObjectHashMap<>();
  private final AtomicLong heldBytes = new AtomicLong();
  private final long maxBytes;

  WaitingRoom(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  boolean holds(long id) {
    return !places.isEmpty() && places.containsKey(id);
  }

  /** Half of the room is kept for our own users and their dialogs. */
  boolean hasRoom(long bytes, boolean known) {
    return heldBytes.get() + bytes <= (known ? maxBytes : maxBytes / 2);
  }

  /**
   * Counts a request that needs no place, or with a negative number its end. Any thread may call
   * this.
   */
  void count(long bytes) {
    heldBytes.addAndGet(bytes);
  }

  void enter(long id, long bytes) {
    var place = new Place();
    place.bytes = bytes;
    places.put(id, place);
    count(bytes);
  }

  /** Keeps a waiting INVITE's CANCEL for after it. Returns false if there is no room. */
  boolean keepCancel(long id, long bytes, Runnable cancel) {
    Place place = requireNonNull(places.get(id));
    if (place.cancel == null && hasRoom(bytes, false)) {
      place.cancel = cancel;
      place.bytes += bytes;
      count(bytes);
    }
    return place.cancel != null;
  }

  /** Returns what handles the CANCEL, if one has come. */
  Runnable leave(long id) {
    Place place = requireNonNull(places.remove(id));
    count(-place.bytes);
    return place.cancel == null ? () -> {} : place.cancel;
  }
}
