package dev.proxychain.examples.demo;

import dev.proxychain.examples.phone.WireTap;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** The messages of the current scene, in the order in which the sockets saw them. Thread-safe. */
final class Transcript {
  private final List<Datagram> messages = new ArrayList<>();

  /** Returns a tap for a party that talks to one peer. */
  WireTap tap(String party, String peer) {
    return (sent, text) -> {
      // A blank datagram is a keep-alive.
      if (!text.isBlank()) {
        add(sent ? new Datagram(party, peer, text) : new Datagram(peer, party, text));
      }
    };
  }

  private synchronized void add(Datagram message) {
    messages.add(message);
  }

  /** Returns the matching messages, without retransmissions. */
  synchronized List<Datagram> find(Predicate<Datagram> wanted) {
    return messages.stream().filter(wanted).distinct().toList();
  }

  /** Returns all messages, and starts the next scene. */
  synchronized List<Datagram> take() {
    List<Datagram> taken = List.copyOf(messages);
    messages.clear();
    return taken;
  }
}
