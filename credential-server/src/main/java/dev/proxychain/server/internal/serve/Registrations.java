package dev.proxychain.server.internal.serve;

import dev.proxychain.internal.directory.Registration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * What the proxies that are connected to one server say of an account.
 *
 * @param answered the proxies whose registrations are all among the items
 */
public record Registrations(List<Item> items, Set<String> answered) {
  /** A registration, and the proxy that has it. */
  public record Item(String proxy, Registration registration) {}

  /** What one connection answered, if it did. Several processes may share a proxy's name. */
  record Answer(String proxy, Optional<List<Registration>> registrations) {}

  static Registrations of(List<Answer> answers) {
    List<Item> items = new ArrayList<>();
    Set<String> answered = new TreeSet<>();
    for (Answer answer : answers) {
      answered.add(answer.proxy());
      answer
          .registrations()
          .orElse(List.of())
          .forEach(each -> items.add(new Item(answer.proxy(), each)));
    }
    answers.stream()
        .filter(answer -> answer.registrations().isEmpty())
        .forEach(answer -> answered.remove(answer.proxy()));
    items.sort(
        Comparator.comparing(Item::proxy).thenComparing(item -> item.registration().contact()));
    return new Registrations(items, answered);
  }
}
