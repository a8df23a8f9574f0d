package dev.proxychain.benchmarks.testbed.rig;

import dev.proxychain.benchmarks.testbed.load.Generator;
import dev.proxychain.benchmarks.testbed.load.Link;
import dev.proxychain.benchmarks.testbed.load.Load;
import dev.proxychain.benchmarks.testbed.load.Login;
import dev.proxychain.proxy.transport.Endpoint;
import dev.proxychain.proxy.transport.Transport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A proxy from the proxy's jar. The load decides its listener, next hops, schemes, methods and TLS
 * files.
 *
 * @param command of the jar
 * @param name under which its CPU is reported
 * @param roundTrip to the credential server
 */
public record ProxySetup(
    String command, String name, List<String> options, List<String> jvmOptions, Duration roundTrip)
    implements Contender {
  // As in the sample systemd unit.
  private static final String HEAP = "-Xmx1g";

  /** Returns the proxy as it runs by default, with transactions. */
  public static ProxySetup stateful() {
    return of("run");
  }

  public static ProxySetup stateless() {
    return stateful().with("--stateless");
  }

  /**
   * Returns the JAIN-SIP sample, with transactions. It has one next hop, and no caller identity.
   */
  public static ProxySetup jainSipSample() {
    return of("jain-sip-proxy");
  }

  public static ProxySetup statelessJainSipSample() {
    return jainSipSample().with("--stateless");
  }

  private static ProxySetup of(String command) {
    return new ProxySetup(command, Meters.PROXY, List.of(), List.of(HEAP), Duration.ZERO);
  }

  /** Adds options, each as {@code --name=value}. One that the load implies is replaced. */
  public ProxySetup with(String... more) {
    return new ProxySetup(command, name, joined(options, List.of(more)), jvmOptions, roundTrip);
  }

  public ProxySetup withJvmOptions(List<String> more) {
    return new ProxySetup(command, name, options, joined(jvmOptions, more), roundTrip);
  }

  public ProxySetup withServerAway(Duration roundTrip) {
    return new ProxySetup(command, name, options, jvmOptions, roundTrip);
  }

  public ProxySetup named(String name) {
    return new ProxySetup(command, name, options, jvmOptions, roundTrip);
  }

  /** Returns two proxies in a row. The second, which needs another name, authenticates nobody. */
  public Contender inFrontOf(Contender second, Link between) {
    return (bench, load, nextHops, meters) -> {
      var inner = new Load(Login.NONE, load.bye(), between, load.calleeSide());
      int port = second.start(bench, inner, nextHops, meters);
      var hop = new Endpoint(between.transport(), Testbed.LOOPBACK, port);
      return start(bench, load.withCalleeSide(between), Map.of(Generator.DOMAIN, hop), meters);
    };
  }

  @Override
  public int start(Bench bench, Load load, Map<String, Endpoint> nextHops, Meters meters)
      throws Exception {
    List<String> implied = new ArrayList<>(listeners(bench.testbed(), load));
    implied.addAll(routes(load, nextHops));
    implied.add("--metrics=" + Testbed.LOOPBACK + ":0");
    implied.add("--auth=" + load.login().scheme());
    if (command.equals("run") && load.calleeSide().isPerCall()) {
      // A probe would open the connection that the next call is meant to pay for.
      implied.add("--probe-interval=3600");
    }
    if (load.login() != Login.NONE) {
      int relay = meters.relayTo(bench.server().port(), roundTrip);
      meters.watch(Meters.SERVER, bench.server().process());
      implied.add("--server=" + Testbed.LOOPBACK + ":" + relay);
      implied.add("--bundle=" + bench.serverHome().bundle(ServerHome.EDGE));
      implied.add("--methods=" + (load.bye() == Load.Bye.AUTHENTICATED ? "INVITE,BYE" : "INVITE"));
    }
    implied.removeIf(
        option -> options.stream().anyMatch(given -> nameOf(given).equals(nameOf(option))));
    List<String> args = joined(List.of(command), joined(implied, options));
    var proxy = RunningProxy.once(bench.testbed().startProxyJar(jvmOptions, args));
    meters.own(name, proxy);
    return proxy.address().getPort();
  }

  private static List<String> listeners(Testbed testbed, Load load) {
    List<Link> sides = List.of(load.callerSide(), load.calleeSide());
    List<String> args = new ArrayList<>();
    sides.stream()
        .map(side -> "--listen=" + side.transport().token() + "://" + Testbed.LOOPBACK + ":0")
        .distinct()
        .forEach(args::add);
    sides.stream()
        .filter(side -> side.transport() == Transport.TLS)
        .findFirst()
        .map(testbed.certificates()::of)
        .ifPresent(
            files -> {
              args.add("--tls-cert=" + files.certificate());
              args.add("--tls-key=" + files.key());
              args.add("--tls-ca=" + files.authority());
            });
    if (load.callerSide().isMutual()) {
      args.add("--tls-require-client-cert");
    }
    return args;
  }

  private static List<String> routes(Load load, Map<String, Endpoint> nextHops) {
    if (nextHops.size() == 1) {
      return List.of("--upstream=" + nextHops.values().iterator().next());
    }
    List<String> args = new ArrayList<>();
    // No call goes there, but without an upstream the proxy would be a registrar.
    args.add("--upstream=" + nextHops.values().iterator().next());
    nextHops.forEach((domain, hop) -> args.add("--route=" + domain + "=" + hop));
    // Static routes are only for callers who are authenticated or trusted.
    if (load.login() == Login.NONE) {
      args.add("--trust=" + Testbed.LOOPBACK + "/32");
    }
    return args;
  }

  private static String nameOf(String option) {
    return option.split("=", 2)[0];
  }

  private static List<String> joined(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
