package dev.proxychain.proxy.forward;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The requests of one SIP thread that wait for a credential, a filter or the disk. */
final class WaitingRoom {
  private static final class Place {
    long bytes;
    @Nullable Runnable follower;
  }

  private final Map<TransactionKey, Place> places = new HashMap<>();
  private final long maxBytes;
  private long heldBytes;

  WaitingRoom(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  boolean holds(TransactionKey key) {
    return !places.isEmpty() && places.containsKey(key);
  }

  /** Half of the room is kept for our own users and their dialogs. */
  boolean hasRoom(long bytes, boolean known) {
    return heldBytes + bytes <= (known ? maxBytes : maxBytes / 2);
  }

  void enter(TransactionKey key, long bytes) {
    var place = new Place();
    places.put(key, place);
    count(place, bytes);
  }

  /** Keeps one message for after the request with this key. Returns false if it has no room. */
  boolean follow(TransactionKey key, long bytes, Runnable follower) {
    Place place = requireNonNull(places.get(key));
    if (place.follower == null && hasRoom(bytes, false)) {
      place.follower = follower;
      count(place, bytes);
    }
    return place.follower != null;
  }

  /** Returns what is to follow the request. */
  Runnable leave(TransactionKey key) {
    Place place = requireNonNull(places.remove(key));
    heldBytes -= place.bytes;
    return place.follower == null ? () -> {} : place.follower;
  }

  private void count(Place place, long bytes) {
    place.bytes += bytes;
    heldBytes += bytes;
  }
}
