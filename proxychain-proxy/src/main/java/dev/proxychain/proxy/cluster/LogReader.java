package dev.proxychain.proxy.cluster;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.proxychain.client.internal.binary.Input;
import dev.proxychain.internal.log.Causes;
import dev.proxychain.proxy.locate.Member;
import dev.proxychain.proxy.locate.Members;
import dev.proxychain.proxy.locate.Peer;
import dev.proxychain.proxy.registrar.SharedBindings;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.IpAddresses;
import dev.proxychain.proxy.transport.Listener;
import io.lettuce.core.StreamMessage;
import io.lettuce.core.XReadArgs;
import io.lettuce.core.cluster.api.sync.RedisClusterCommands;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.security.GeneralSecurityException;
import java.time.Clock;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows the logs of the other proxies. What it has learned stays in force when the store fails or
 * loses it, until a newer log replaces it or it expires.
 */
final class LogReader implements StoreThread.Job {
  private static final Logger log = LoggerFactory.getLogger(LogReader.class);
  private static final int MAX_MEMBERS = 256;
  private static final int MAX_ENTRIES_IN_A_REPLY = 256;
  private static final long POLL_MILLIS = 200;
  private static final long SWEEP_NANOS = SECONDS.toNanos(30);
  private static final long WARNING_NANOS = SECONDS.toNanos(60);

  private final SharedBindings bindings;
  private final Members members;
  private final OwnKeys keys;
  private final StoreKeys names;
  private final Listener listener;
  private final Clock clock;
  private final Counter rejected;
  private final Counter noRoom;
  // By seat, as are the cards.
  private final Map<String, Followed> followed = new HashMap<>();
  private Map<String, byte[]> cards = Map.of();
  private long pollAt = System.nanoTime();
  private long sweepAt = System.nanoTime() + SWEEP_NANOS;
  private long warnAt = System.nanoTime();
  private boolean upToDate;

  LogReader(
      SharedBindings bindings,
      Members members,
      OwnKeys keys,
      Listener listener,
      Clock clock,
      MeterRegistry metrics) {
    this.bindings = bindings;
    this.members = members;
    this.keys = keys;
    this.names = StoreKeys.of(keys.authority);
    this.listener = listener;
    this.clock = clock;
    this.rejected = metrics.counter("proxychain.proxy.location.dropped", "cause", "invalid");
    this.noRoom = metrics.counter("proxychain.proxy.location.dropped", "cause", "no_room");
  }

  @Override
  public boolean step(RedisClusterCommands<String, byte[]> redis) throws InterruptedException {
    if (System.nanoTime() - pollAt >= 0) {
      takeCards(redis.hgetall(names.cards()));
      pollAt = System.nanoTime() + MILLISECONDS.toNanos(POLL_MILLIS);
      withoutStore();
    }
    if (followed.isEmpty()) {
      Thread.sleep(upToDate ? POLL_MILLIS : 0);
      upToDate = true;
      return true;
    }
    Map<String, Followed> byLog = new HashMap<>();
    followed.values().forEach(one -> byLog.put(names.log(one.card.log()), one));
    int count = MAX_ENTRIES_IN_A_REPLY / byLog.size();
    XReadArgs limits = XReadArgs.Builder.count(count);
    List<StreamMessage<String, byte[]>> entries =
        redis.xread(upToDate ? limits.block(POLL_MILLIS) : limits, offsets(byLog));
    entries.forEach(entry -> requireNonNull(byLog.get(entry.getStream())).take(entry));
    upToDate = entries.size() < count;
    return upToDate;
  }

  @SuppressWarnings({"unchecked", "rawtypes"}) // Lettuce takes an array.
  private static XReadArgs.StreamOffset<String>[] offsets(Map<String, Followed> byLog) {
    return byLog.entrySet().stream()
        .map(one -> XReadArgs.StreamOffset.from(one.getKey(), one.getValue().lastId))
        .toArray(XReadArgs.StreamOffset[]::new);
  }

  private void takeCards(Map<String, byte[]> listed) {
    listed.forEach(
        (seat, signed) -> {
          if (!Arrays.equals(signed, cards.get(seat)) && !seat.equals(keys.seat.id())) {
            try {
              follow(seat, Card.open(signed, keys.authority, clock.instant()));
            } catch (GeneralSecurityException | IllegalArgumentException e) {
              rejected.increment();
              warn("Ignoring a proxy in the location store: " + Causes.describe(e));
            }
          }
        });
    cards = listed;
  }

  private void follow(String seat, Card card) {
    Input.require(seat.equals(card.seat().id()), "it is listed at another's address");
    Input.require(
        card.seat().endpoint().transport() == listener.transport()
            && IpAddresses.sameFamily(
                card.seat().address().getAddress(), listener.bound().getAddress()),
        "%s is at %s; give all a --cluster-listen of one transport and IP version"
            .formatted(card.name(), seat));
    Followed earlier = followed.get(seat);
    Input.require(
        earlier != null || followed.size() < MAX_MEMBERS, "there are " + MAX_MEMBERS + " already");
    if (earlier == null || earlier.card.log() != card.log()) {
      followed.put(seat, new Followed(card, earlier));
    }
  }

  @Override
  public void withoutStore() {
    followed.values().forEach(Followed::endIfSilent);
    followed.entrySet().removeIf(one -> !one.getValue().joined && !cards.containsKey(one.getKey()));
    if (System.nanoTime() - sweepAt >= 0) {
      bindings.sweep();
      sweepAt = System.nanoTime() + SWEEP_NANOS;
    }
  }

  private void warn(String message) {
    if (System.nanoTime() - warnAt >= 0) {
      warnAt = System.nanoTime() + WARNING_NANOS;
      log.warn("{}", message);
    }
  }

  /** One proxy's present log. */
  private final class Followed {
    private final Card card;
    private final Member member;
    private String lastId = "0-0";
    // Whether the proxy at this seat is among the members, and until when without news.
    private boolean joined;
    private long endsAtMillis;

    Followed(Card card, @Nullable Followed earlier) {
      var flow = new Flow(listener, card.seat().address());
      Peer peer = earlier == null ? null : earlier.member.peer();
      if (peer == null || !peer.endpoint().equals(card.seat().endpoint())) {
        peer = new Peer(card.seat().endpoint());
        peer.resolvedTo(List.of(flow));
      }
      this.card = card;
      this.member = keys.memberFor(card, flow, peer);
      this.joined = earlier != null && earlier.joined;
      this.endsAtMillis = earlier == null ? 0 : earlier.endsAtMillis;
    }

    void take(StreamMessage<String, byte[]> message) {
      lastId = message.getId();
      try {
        apply(Entry.open(message.getBody().getOrDefault(Entry.FIELD, new byte[0]), card, lastId));
      } catch (IllegalArgumentException e) {
        rejected.increment();
        warn("Ignoring an entry in the log of %s: %s".formatted(member, Causes.describe(e)));
      }
    }

    private void apply(Entry entry) {
      onSignOfLife(entry.atMillis());
      for (var in = new Input(entry.records()); in.hasMore(); ) {
        if (!bindings.read(in, member)) {
          noRoom.increment();
          warn("There is no room for all of the other proxies' bindings. Give this one more heap.");
        }
      }
      if (entry.kind() == Entry.Kind.COMPLETE) {
        bindings.forgetEarlier(member);
      }
      if (entry.kind() != Entry.Kind.CHANGES) {
        member.peer().markUp(member.flow(), entry.kind() == Entry.Kind.COMPLETE);
      }
    }

    /** By the end of this time, every binding that the proxy has told of has expired. */
    private void onSignOfLife(long atMillis) {
      long end =
          Math.min(
              atMillis + SharedBindings.MAX_LIFETIME.toMillis(),
              card.certificate().getNotAfter().toInstant().toEpochMilli());
      if (end > clock.millis()) {
        endsAtMillis = Math.max(endsAtMillis, end);
        members.put(member);
        if (!joined) {
          joined = true;
          log.info("The proxy {} is in the cluster", member);
        }
      }
    }

    void endIfSilent() {
      if (joined && endsAtMillis <= clock.millis()) {
        joined = false;
        members.remove(member.flow());
        bindings.forget(member);
        log.info("The proxy {} is no longer in the cluster", member);
      }
    }
  }
}
