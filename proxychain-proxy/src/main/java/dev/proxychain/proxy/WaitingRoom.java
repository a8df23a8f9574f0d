package dev.proxychain.proxy;

import static java.util.Objects.requireNonNull;

import dev.proxychain.internal.table.FairShare;
import io.netty.util.collection.LongObjectHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The requests of one worker that wait for a credential, a filter or the disk. */
final class WaitingRoom {
  private static final class Place {
    int party;
    long bytes;
    @Nullable Runnable cancel;
  }

  // By transaction id. Only the worker uses it.
  private final LongObjectHashMap<Place> places = new LongObjectHashMap<>();
  private final FairShare held = new FairShare();
  private final AtomicInteger count = new AtomicInteger();
  private final long maxBytes;

  WaitingRoom(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  /** Any thread may call this. */
  boolean isEmpty() {
    return count.get() == 0 && held.total() == 0;
  }

  boolean holds(long id) {
    return !places.isEmpty() && places.containsKey(id);
  }

  /** Half of the room is kept for our own users, their dialogs and trusted peers. */
  boolean hasRoom(int party, boolean known) {
    return held.hasRoom(party, known ? maxBytes : maxBytes / 2);
  }

  /**
   * Counts a request that needs no place, or with a negative number its end. Any thread may call
   * this.
   */
  void count(int party, long bytes) {
    held.add(party, bytes);
  }

  void enter(long id, int party, long bytes) {
    var place = new Place();
    place.party = party;
    place.bytes = bytes;
    places.put(id, place);
    count.set(places.size());
    count(place.party, bytes);
  }

  /** Keeps a waiting INVITE's CANCEL for after it. Returns false if there is no room. */
  boolean keepCancel(long id, long bytes, Runnable cancel) {
    Place place = requireNonNull(places.get(id));
    if (place.cancel == null && hasRoom(place.party, false)) {
      place.cancel = cancel;
      place.bytes += bytes;
      count(place.party, bytes);
    }
    return place.cancel != null;
  }

  /** Returns what handles the CANCEL, if one has come. */
  Runnable leave(long id) {
    Place place = requireNonNull(places.remove(id));
    count.set(places.size());
    count(place.party, -place.bytes);
    return place.cancel == null ? () -> {} : place.cancel;
  }
}
