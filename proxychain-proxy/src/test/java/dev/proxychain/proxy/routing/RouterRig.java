package dev.proxychain.proxy.routing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.Authenticator;
import dev.proxychain.ClientAuthenticator;
import dev.proxychain.ClientExchange;
import dev.proxychain.Header;
import dev.proxychain.Scheme;
import dev.proxychain.internal.directory.Realms;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.Realm;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.proxy.forward.Rewriter;
import dev.proxychain.proxy.locate.LocationService;
import dev.proxychain.proxy.locate.Owner;
import dev.proxychain.proxy.locate.Owners;
import dev.proxychain.proxy.locate.Peer;
import dev.proxychain.proxy.locate.Peers;
import dev.proxychain.proxy.locate.Target;
import dev.proxychain.proxy.locate.TrustList;
import dev.proxychain.proxy.message.SipMessage;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.token.Tokens;
import dev.proxychain.proxy.transport.Endpoint;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.IpAddresses;
import dev.proxychain.proxy.transport.Listener;
import dev.proxychain.proxy.transport.Listeners;
import dev.proxychain.proxy.transport.Sender;
import dev.proxychain.proxy.transport.Transport;
import dev.proxychain.testing.TestIssuer;
import dev.proxychain.testing.TextRequest;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A router with no sockets: Bob's phone, a static route, a trusted network, perhaps a PBX. */
final class RouterRig {
  static final Listener UDP = Listener.at(Transport.UDP, address("192.0.2.1", 5060));
  static final Listener TCP = Listener.at(Transport.TCP, address("192.0.2.1", 5060));
  static final Flow ALICE = udp("198.51.100.1", 40001);
  static final Flow BOB = udp("198.51.100.2", 40002);
  static final Flow STRANGER = udp("203.0.113.66", 5060);
  static final Flow PBX = udp("10.0.0.1", 5060);
  static final Flow SPARE_PBX = udp("10.0.0.2", 5060);
  static final Flow GATEWAY = udp("10.1.0.1", 5060);
  static final Flow TRUSTED = udp("10.2.0.7", 7000);
  // The test issuer numbers its accounts' revisions from 1.
  static final Owner BOBS_OWNER = new Owner("bob", 2);
  static final String BOBS_CONTACT = "sip:bob@192.168.1.20";

  final Set<Flow> closed = new HashSet<>();
  final Peers peers;
  final Router router;
  final Tokens tokens;
  private final Rewriter rewriter;
  final Map<String, List<Target>> registered = new HashMap<>();

  RouterRig(List<Flow> upstreams, boolean inbound, String key, String... methods) {
    peers =
        new Peers(
            upstreams.stream().map(RouterRig::endpoint).toList(),
            Map.of("example.net", List.of(endpoint(GATEWAY))),
            new TrustList(List.of("10.2.0.0/16", "sbc.example.org")));
    for (Peer peer : peers.all()) {
      peer.resolvedTo(List.of(udp(peer.endpoint().host(), peer.endpoint().port())));
    }
    var listeners = new Listeners(List.of(UDP, TCP));
    List<String> hosts = List.of("sip.example.com", "192.0.2.1");
    var issuer = new TestIssuer();
    Stream.of("alice", "bob", "mallory").forEach(user -> issuer.user(user, "secret"));
    var settings = Authenticator.builder().credentials(issuer).domains(hosts);
    if (upstreams.isEmpty()) {
      registered.put(
          "sip:bob@example.com", List.of(new Target(BOB, BOBS_CONTACT, List.of(), BOBS_OWNER)));
    }
    var config = new ProxyConfig(Realms.only("example.com", hosts), listeners, peers, inbound);
    Authenticator authenticator =
        (methods.length == 0 ? settings : settings.onlyMethods(List.of(methods))).build();
    tokens = Tokens.under(key.repeat(16).getBytes(UTF_8), listeners);
    rewriter = new Rewriter(config, tokens, authenticator);
    router =
        new Router(
            config,
            tokens,
            authenticator,
            new Owners(authenticator, config.realms()),
            locationsOf(config),
            flow -> !closed.contains(flow),
            SecurityAgreement.Policy.OFFER);
  }

  private LocationService locationsOf(ProxyConfig config) {
    return new LocationService() {
      @Override
      public Target device(String address, long device) {
        return null;
      }

      @Override
      public List<Target> find(SipUri address, Realm realm) {
        return registered.getOrDefault(ProxyConfig.addressOfRecord(address, realm), List.of());
      }

      @Override
      public List<Target> holdersOf(SipUri alias, Realm realm, int limit) {
        return List.of();
      }

      @Override
      public Target withContact(String uri, Realm realm) {
        return null;
      }

      @Override
      public List<Target> flowsOf(String user) {
        return registered.getOrDefault(config.addressOf(user), List.of());
      }
    };
  }

  static RouterRig registrar(String... methods) {
    return new RouterRig(List.of(), false, "k", methods);
  }

  static RouterRig edge(String... methods) {
    return new RouterRig(List.of(PBX, SPARE_PBX), false, "k", methods);
  }

  static InetSocketAddress address(String host, int port) {
    return new InetSocketAddress(IpAddresses.literal(host), port);
  }

  static Flow udp(String host, int port) {
    return new Flow(UDP, address(host, port));
  }

  private static Endpoint endpoint(Flow flow) {
    return Endpoint.parse(flow.toString());
  }

  static TextRequest request(String method, String user, String uri) {
    return TextRequest.of(method, user, "call-1")
        .replace(method + " sip:bob@example.com", method + " " + uri);
  }

  static TextRequest invite() {
    return TextRequest.of("INVITE", "alice", "call-1");
  }

  RoutingDecision rule(TextRequest request, Flow source) {
    return rule(request, Sender.of(source, Set.of()));
  }

  RoutingDecision rule(TextRequest request, Sender sender) {
    SipRequest parsed = parse(request);
    if (parsed.problem() != null) {
      return new RoutingDecision.Reply(400, parsed.problem());
    }
    return router.route(parsed, sender, Runnable::run);
  }

  private static SipRequest parse(TextRequest request) {
    try {
      return (SipRequest) SipMessage.parse(request.bytes());
    } catch (MalformedException e) {
      throw new AssertionError(e);
    }
  }

  /** Returns the status with which the request is turned away. */
  int refusal(TextRequest request, Flow source) {
    RoutingDecision decision = rule(request, source);
    assertThat(decision).isInstanceOf(RoutingDecision.Reply.class);
    return ((RoutingDecision.Reply) decision).status();
  }

  /** Returns where the request may go. */
  List<Flow> destinations(TextRequest request, Flow source) {
    return admitted(request, Sender.of(source, Set.of())).targets().stream()
        .map(Target::flow)
        .toList();
  }

  Admission admitted(TextRequest request, Sender sender) {
    RoutingDecision decision = rule(request, sender);
    assertThat(decision).isInstanceOf(Admission.class);
    return (Admission) decision;
  }

  TextRequest forwarded(TextRequest request, Flow source) {
    return forwarded(request, Sender.of(source, Set.of()));
  }

  /** Returns the request as its first target gets it. */
  TextRequest forwarded(TextRequest request, Sender sender) {
    Admission admission = admitted(request, sender);
    SipRequest editable = parse(request);
    try {
      rewriter.clean(editable, admission);
      rewriter.address(editable, admission, admission.targets().get(0), 0);
    } catch (MalformedException e) {
      throw new AssertionError(e);
    }
    return new TextRequest(new String(editable.encode(), UTF_8));
  }

  /** Has the request challenged, and returns it with this user's Digest answer. */
  TextRequest signed(String user, TextRequest request, Flow source) {
    ClientExchange exchange =
        ClientAuthenticator.builder(user, "example.com")
            .password("secret")
            .schemes(Scheme.DIGEST)
            .build()
            .begin("proxy");
    assertThat(refusal(request, source)).isIn(401, 407);
    exchange.onChallenge(((RoutingDecision.Reply) rule(request, source)).headers());
    Header answer = exchange.credentials(request).get(0);
    return request.with(answer.name(), answer.value());
  }

  /** Returns Alice's INVITE as it reaches its target. */
  TextRequest call() {
    return forwarded(signed("alice", invite(), ALICE), ALICE);
  }

  /** Returns a request of the caller in the dialog that this INVITE sets up. */
  static TextRequest fromCaller(String method, TextRequest delivered) {
    List<String> routes = new ArrayList<>(delivered.headers("Record-Route"));
    Collections.reverse(routes);
    return request(method, "alice", BOBS_CONTACT)
        .replace("To: <sip:bob@example.com>", "To: <sip:bob@example.com>;tag=b1")
        .with("Route", String.join(", ", routes));
  }

  static TextRequest fromCallee(String method, TextRequest delivered) {
    return request(method, "bob", "sip:alice@192.168.1.10")
        .replace("tag=a1", "tag=b1")
        .replace("To: <sip:bob@example.com>", "To: <sip:alice@example.com>;tag=a1")
        .with("Route", String.join(", ", delivered.headers("Record-Route")));
  }
}
