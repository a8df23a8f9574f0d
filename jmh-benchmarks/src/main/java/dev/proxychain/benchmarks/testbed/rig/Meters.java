package dev.proxychain.benchmarks.testbed.rig;

import static java.util.Objects.requireNonNull;

import dev.proxychain.benchmarks.testbed.load.Generator;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The processes and relays whose use is charged to one contender's calls. */
public final class Meters implements AutoCloseable {
  public static final String PROXY = "proxy";
  public static final String SERVER = "server";
  public static final String GENERATOR = "generator";

  private final Testbed testbed;
  private final Generator generator;
  private final Map<String, Child> processes = new LinkedHashMap<>();
  private final Map<String, RunningProxy> proxies = new HashMap<>();
  private final List<DelayRelay> relays = new ArrayList<>();
  private final List<Child> owned = new ArrayList<>();

  /** The totals at one time, or the difference between two readings. */
  record Reading(long nanos, Map<String, Long> cpuNanos, long bytesToServer, long bytesFromServer) {
    Reading since(Reading earlier) {
      Map<String, Long> used = new LinkedHashMap<>(cpuNanos);
      earlier.cpuNanos.forEach((name, before) -> used.merge(name, -before, Long::sum));
      return new Reading(
          nanos - earlier.nanos,
          used,
          bytesToServer - earlier.bytesToServer,
          bytesFromServer - earlier.bytesFromServer);
    }
  }

  Meters(Testbed testbed, Generator generator) {
    this.testbed = testbed;
    this.generator = generator;
  }

  /** Counts the CPU of a process that other contenders use too. */
  public void watch(String name, Child process) {
    processes.put(name, process);
  }

  /** Counts the CPU of a process, and ends it with the harness. */
  public void own(String name, Child process) {
    watch(name, process);
    owned.add(process);
  }

  void own(String name, RunningProxy proxy) {
    own(name, proxy.process());
    proxies.put(name, proxy);
  }

  RunningProxy proxy(String name) {
    return requireNonNull(proxies.get(name), name);
  }

  /** Returns a port that leads to a server this far away, and counts the bytes. */
  public int relayTo(int serverPort, Duration roundTrip) throws IOException {
    DelayRelay relay = testbed.own(new DelayRelay(serverPort, roundTrip.dividedBy(2)));
    relays.add(relay);
    return relay.port();
  }

  Reading read() {
    Map<String, Long> cpu = new LinkedHashMap<>();
    processes.forEach(
        (name, process) -> {
          if (process.hasEnded()) {
            throw process.failure();
          }
          cpu.put(name, process.cpuNanos());
        });
    cpu.put(GENERATOR, generator.cpuNanos());
    return new Reading(
        System.nanoTime(),
        cpu,
        relays.stream().mapToLong(DelayRelay::bytesToTarget).sum(),
        relays.stream().mapToLong(DelayRelay::bytesFromTarget).sum());
  }

  @Override
  public void close() {
    owned.forEach(Child::close);
  }
}
