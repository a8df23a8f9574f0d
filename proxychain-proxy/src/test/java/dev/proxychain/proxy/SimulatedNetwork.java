package dev.proxychain.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.proxy.locate.Connectable;
import dev.proxychain.proxy.locate.Peers;
import dev.proxychain.proxy.locate.TrustList;
import dev.proxychain.proxy.message.SipMessage;
import dev.proxychain.proxy.registrar.Bindings;
import dev.proxychain.proxy.transaction.TimerWheel;
import dev.proxychain.proxy.transport.Endpoint;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Limits;
import dev.proxychain.proxy.transport.Listener;
import dev.proxychain.proxy.transport.Listeners;
import dev.proxychain.proxy.transport.Origins;
import dev.proxychain.proxy.transport.Packet;
import dev.proxychain.proxy.transport.Transport;
import dev.proxychain.proxy.transport.Transports;
import dev.proxychain.proxy.transport.Workers;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A proxy and its peers on a fake clock, with datagrams that are lost, doubled and delayed. */
final class SimulatedNetwork implements AutoCloseable {
  static final Listener PROXY =
      Listener.at(Transport.UDP, new InetSocketAddress("192.0.2.1", 5060));

  private record Event(long at, long order, Runnable action) {}

  final MeterRegistry metrics = new SimpleMeterRegistry();
  final Random random;
  final Engine engine;
  double loss;
  double duplication;
  int maxDelayMillis;

  private final Workers workers = new Workers(1, Duration.ZERO, 100, metrics);
  private final Queue<Event> events =
      new PriorityQueue<>(Comparator.comparingLong(Event::at).thenComparingLong(Event::order));
  private final Map<Flow, Consumer<SipMessage>> peers = new HashMap<>();
  private final Consumer<Packet> proxy;
  private long now;
  private long order;
  final TimerWheel wheel = new TimerWheel(() -> now);

  /** Starts a registrar that authenticates nobody; with upstreams, an edge. */
  SimulatedNetwork(long seed, Flow... upstreams) throws IOException {
    random = new Random(seed);
    ProxyBuilder settings =
        SipProxy.builder().withoutAuthentication("example.com").metrics(metrics);
    var named =
        new Peers(
            Stream.of(upstreams).map(flow -> Endpoint.parse(flow.toString())).toList(),
            Map.of(),
            new TrustList(List.of()));
    for (int n = 0; n < upstreams.length; n++) {
      named.upstreams().get(n).resolvedTo(List.of(upstreams[n]));
    }
    var transports =
        new Transports(workers, named::endpointAt, null, Origins.ANY, Limits.DEFAULT, metrics);
    transports.sendThrough(
        PROXY, (to, message, failed) -> carry(message, peers.getOrDefault(to, nobody -> {})));
    engine =
        new Engine(
            settings,
            new Listeners(List.of(PROXY)),
            named,
            new Connectable(named),
            transports,
            new Bindings(100, Clock.systemUTC()));
    proxy = engine.pipelinesOf(workers.all().get(0), wheel);
  }

  static Flow host(int number) {
    return new Flow(PROXY, new InetSocketAddress("198.51.100." + number, 5060));
  }

  void attach(Flow at, Consumer<SipMessage> receiver) {
    peers.put(at, receiver);
  }

  void sendToProxy(Flow from, byte[] message) {
    carry(message, parsed -> proxy.accept(new Packet(parsed, from, Set.of(), false)));
  }

  private void carry(byte[] message, Consumer<SipMessage> receiver) {
    int copies = random.nextDouble() < loss ? 0 : random.nextDouble() < duplication ? 2 : 1;
    for (int n = 0; n < copies; n++) {
      after(random.nextInt(maxDelayMillis + 1), () -> receiver.accept(parse(message)));
    }
  }

  static SipMessage parse(byte[] message) {
    try {
      SipMessage parsed = SipMessage.parse(message.clone());
      assertThat(parsed.problem()).isNull();
      return parsed;
    } catch (MalformedException e) {
      throw new AssertionError(e);
    }
  }

  void after(long millis, Runnable action) {
    events.add(new Event(now + millis, order++, action));
  }

  void runFor(Duration time) {
    for (long end = now + time.toMillis(); now < end; now += 10) {
      while (!events.isEmpty() && events.peek().at <= now) {
        events.remove().action.run();
      }
      wheel.advance();
    }
  }

  @Override
  public void close() {
    workers.close();
  }
}
