package dev.proxychain.proxy.registrar;

import static java.util.stream.Collectors.toCollection;

import dev.proxychain.client.internal.binary.Input;
import dev.proxychain.client.internal.binary.Output;
import dev.proxychain.proxy.locate.Member;
import dev.proxychain.proxy.transport.Listeners;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A proxy's own bindings together with a copy of those of the cluster's other proxies, so that no
 * call waits for the store. Where several have a device, its latest REGISTER counts. Thread-safe.
 */
public final class SharedBindings {
  /** For how long a binding can outlast its REGISTER. */
  public static final Duration MAX_LIFETIME = Duration.ofSeconds(Registrar.MAX_EXPIRES);

  private static final int MAX_REMOVALS_OF_AN_ADDRESS = 2 * Registrar.MAX_CONTACTS;
  private static final int MAX_IN_A_RECORD = Registrar.MAX_CONTACTS + MAX_REMOVALS_OF_AN_ADDRESS;

  // It also has the removals that this proxy has taken of the others' bindings.
  final Bindings copies;
  final boolean stateful;
  private final Bindings own;
  private final Listeners listeners;
  private final Consumer<String> changed;

  private SharedBindings(
      Bindings own, Listeners listeners, boolean stateful, Clock clock, Consumer<String> changed) {
    this.own = own;
    this.copies = new Bindings(Bindings.DEFAULT_CAPACITY, clock);
    this.listeners = listeners;
    this.stateful = stateful;
    this.changed = changed;
  }

  /**
   * Shares these bindings from now on. Call it before the proxy takes requests.
   *
   * @param changed hears of each address that must be {@linkplain #write written} again, and must
   *     not block
   */
  public static SharedBindings share(
      Bindings own, Listeners listeners, boolean stateful, Clock clock, Consumer<String> changed) {
    var shared = new SharedBindings(own, listeners, stateful, clock, changed);
    own.shareThrough(shared);
    return shared;
  }

  /** Returns how many copies there are. One that has expired counts until it is swept away. */
  public int copyCount() {
    return copies.count();
  }

  public int ownCount() {
    return own.count();
  }

  /** Returns what the whole cluster has for an address, the latest first. */
  List<Binding> of(String address) {
    List<Binding> elsewhere = copies.of(address);
    if (elsewhere.isEmpty()) {
      return own.of(address);
    }
    List<Binding> all = Stream.concat(own.of(address).stream(), elsewhere.stream()).toList();
    return all.stream()
        .filter(one -> !one.origin().removal() && all.stream().noneMatch(one::givesWayTo))
        .sorted(Comparator.comparingLong(one -> -one.origin().atMillis()))
        .toList();
  }

  /** Returns those of them that the other proxies have. */
  List<Binding> elsewhere(String address) {
    return of(address).stream().filter(binding -> !binding.isOwn()).toList();
  }

  /**
   * Returns the origin of a REGISTER here. It is after all that we know, whatever the clocks say.
   */
  Origin nextOrigin(String address) {
    long at = own.nowMillis();
    for (Binding other : copies.of(address)) {
      at = Math.max(at, other.origin().atMillis() + 1);
    }
    return Origin.here(at);
  }

  /** Ends the other proxies' bindings that match, by telling them of the removal. */
  void end(String address, Origin request, Predicate<Binding> ended) {
    synchronized (copies.lockOf(address)) {
      var now = new Origin(request.atMillis(), null, true);
      List<Binding> all = copies.of(address);
      List<Binding> removals =
          all.stream()
              .filter(one -> !one.origin().removal() && ended.test(one))
              .map(one -> one.withAliases(List.of()).withOrigin(now))
              .toList();
      if (removals.isEmpty()) {
        return;
      }
      Stream<Binding> ours =
          Stream.concat(removals.stream(), all.stream().filter(Binding::isOwn))
              .limit(MAX_REMOVALS_OF_AN_ADDRESS);
      Stream<Binding> theirs =
          all.stream().filter(one -> !one.isOwn() && removals.stream().noneMatch(one::givesWayTo));
      var unused = copies.replace(address, Stream.concat(ours, theirs).toList());
    }
    onChange(address);
  }

  void onChange(String address) {
    if (!Registrar.isAtUpstream(address)) {
      changed.accept(address);
    }
  }

  /** Returns every address of which this proxy has something to tell, some perhaps twice. */
  public Iterator<String> addresses() {
    return Stream.concat(
            own.addressStream().filter(address -> !Registrar.isAtUpstream(address)),
            copies.addressStream().filter(at -> copies.of(at).stream().anyMatch(Binding::isOwn)))
        .toList()
        .iterator();
  }

  /** Writes a record of all that this proxy now has for the address, which may be nothing. */
  public void write(String address, Output out) {
    List<Binding> ours = new ArrayList<>(own.of(address));
    copies.of(address).stream().filter(Binding::isOwn).forEach(ours::add);
    out.text(address).list(ours, SharedFormat::write);
  }

  /**
   * Puts a member's record in the place of its last one for that address.
   *
   * @return false if there is no room for it
   * @throws IllegalArgumentException if it is malformed
   */
  public boolean read(Input in, Member holder) {
    String address = in.text();
    List<Binding> theirs =
        in.list(MAX_IN_A_RECORD, item -> SharedFormat.read(item, holder, listeners));
    synchronized (copies.lockOf(address)) {
      List<Binding> all =
          copies.of(address).stream()
              .filter(one -> !one.origin().isAt(holder))
              .collect(toCollection(ArrayList::new));
      theirs.stream().filter(one -> one.expiresAtMillis() > own.nowMillis()).forEach(all::add);
      if (!copies.hasRoom(address, all)) {
        return false;
      }
      var unused = copies.replace(address, all);
    }
    for (Binding ours : own.of(address)) {
      if (copies.of(address).stream().anyMatch(ours::givesWayTo)) {
        own.remove(address, ours);
      }
    }
    return true;
  }

  /** Forgets what came from this member's address before its present log. */
  @SuppressWarnings("ReferenceEquality") // Each log has its own.
  public void forgetEarlier(Member member) {
    forget(origin -> origin.isAt(member) && origin.holder() != member);
  }

  public void forget(Member member) {
    forget(origin -> origin.isAt(member));
  }

  private void forget(Predicate<Origin> outdated) {
    copies
        .addressStream()
        .forEach(
            address ->
                copies.of(address).stream()
                    .filter(copy -> outdated.test(copy.origin()))
                    .forEach(copy -> copies.remove(address, copy)));
  }

  /** Forgets the copies that have expired. */
  public void sweep() {
    copies.addressStream().forEach(copies::sweep);
  }
}
