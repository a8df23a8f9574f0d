package dev.proxychain.proxy.registrar;

import static java.util.Objects.requireNonNull;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.Realm;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.proxy.locate.LocationService;
import dev.proxychain.proxy.locate.Member;
import dev.proxychain.proxy.locate.Owner;
import dev.proxychain.proxy.locate.Target;
import dev.proxychain.proxy.routing.ProxyConfig;
import dev.proxychain.proxy.token.DeviceRoute;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.IpAddresses;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns bindings into targets (RFC 3261 section 16.5, and RFC 5626 section 7). Thread-safe. */
public final class Locations implements LocationService {
  private static final Pattern URI_HEADERS = Pattern.compile("\\?[^@]*$");

  private final ProxyConfig config;
  private final Bindings bindings;
  private final Predicate<Flow> isConnected;

  public Locations(ProxyConfig config, Bindings bindings, Predicate<Flow> isConnected) {
    this.config = config;
    this.bindings = bindings;
    this.isConnected = isConnected;
  }

  private boolean isEdge(Realm realm) {
    return !config.peers().upstreamsOf(realm).isEmpty();
  }

  @Override
  public List<Target> find(SipUri uri, Realm realm) {
    if (isEdge(realm)) {
      return List.of();
    }
    String address = ProxyConfig.addressOfRecord(uri, realm);
    List<Binding> found = bindings.everywhere(address);
    return found.size() == 1
        ? List.of(target(found.get(0), address, address))
        : devices(found, address, address);
  }

  @Override
  public List<Target> holdersOf(SipUri alias, Realm realm, int limit) {
    SharedBindings cluster = bindings.shared();
    boolean hasAliases =
        bindings.index.hasAliases() || (cluster != null && cluster.copies.index.hasAliases());
    if (!hasAliases || isEdge(realm)) {
      return List.of();
    }
    String address = ProxyConfig.addressOfRecord(alias, realm);
    List<Target> found = new ArrayList<>();
    for (Iterator<String> holders = indexed(index -> index.withAlias(address)).iterator();
        holders.hasNext() && found.size() < limit; ) {
      String holder = holders.next();
      List<Binding> own =
          bindings.everywhere(holder).stream()
              .filter(binding -> binding.aliases().contains(address))
              .toList();
      found.addAll(devices(own, holder, address));
    }
    return found;
  }

  private Stream<String> indexed(Function<AddressIndex, Collection<String>> lookUp) {
    SharedBindings cluster = bindings.shared();
    Stream<String> own = lookUp.apply(bindings.index).stream();
    return cluster == null
        ? own
        : Stream.concat(own, lookUp.apply(cluster.copies.index).stream()).distinct();
  }

  /** Makes one target of all the flows of a device. */
  private List<Target> devices(List<Binding> found, String address, String called) {
    List<Binding> sorted = new ArrayList<>(found);
    Set<Binding> closed = found.stream().filter(this::isCutOff).collect(Collectors.toSet());
    sorted.sort(
        Comparator.comparing((Binding binding) -> closed.contains(binding))
            .thenComparing(Binding::preference, Comparator.reverseOrder()));
    Map<Object, Target> devices = new LinkedHashMap<>();
    for (Binding binding : sorted) {
      Target target = target(binding, address, called);
      Object device =
          binding.instance().isEmpty() ? binding : List.of(binding.instance(), target.owner());
      devices.merge(device, target, Target::or);
    }
    return List.copyOf(devices.values());
  }

  private boolean isCutOff(Binding binding) {
    Flow flow = binding.flow();
    return binding.origin().isAtAProxyThatIsDown()
        || (flow.transport().isStream()
            && flow.connection() != Flow.NONE
            && !isConnected.test(flow));
  }

  @Override
  public @Nullable Target device(String address, long device) {
    return bindings.everywhere(address).stream()
        .filter(binding -> !binding.contact().isEmpty() && binding.deviceId() == device)
        .findFirst()
        .map(binding -> target(binding, address, address))
        .orElse(null);
  }

  @Override
  public @Nullable Target withContact(String contact, Realm realm) {
    SipUri uri;
    try {
      uri = SipUri.parse(contact);
    } catch (MalformedException e) {
      return null;
    }
    // Anybody can register any Contact, but only its owner one under the address's own name.
    String own = ProxyConfig.addressIn(realm, uri.user());
    List<Target> found = withContact(contact, List.of(own));
    if (found.isEmpty()) {
      found = withContact(contact, indexed(index -> index.withOtherContact(uri, realm)).toList());
    }
    return found.size() == 1 ? found.get(0) : null;
  }

  private List<Target> withContact(String contact, List<String> addresses) {
    List<Target> found = new ArrayList<>();
    for (String address : addresses) {
      List<Binding> matching =
          bindings.everywhere(address).stream()
              .filter(binding -> UriEquality.holds(binding.contact(), contact))
              .toList();
      found.addAll(devices(matching, address, address));
    }
    return found;
  }

  @Override
  public List<Target> flowsOf(String accountId) {
    String address = config.addressOf(accountId);
    return bindings
        .of(isEdge(config.realms().of(accountId)) ? Registrar.atUpstream(address) : address)
        .stream()
        .map(
            binding ->
                new Target(
                    binding.flow(),
                    binding.contact(),
                    binding.path(),
                    binding.owner(address, config)))
        .toList();
  }

  /** Takes the address that has the binding, and the one that is called, which may be its alias. */
  private Target target(Binding binding, String address, String called) {
    // Headers in a URI have no place in a request line (RFC 3261 section 19.1.1).
    String contact = binding.contact();
    String uri = contact.indexOf('?') < 0 ? contact : URI_HEADERS.matcher(contact).replaceFirst("");
    Owner owner = binding.owner(called, config);
    String forward = anotherUserIn(uri, called, config.realms().of(binding.account()));
    if (forward != null) {
      return new Target(binding.flow().listener().loopback(), forward, List.of(), owner);
    }
    var direct = new Target(binding.flow(), uri, binding.path(), owner);
    Member holder = binding.origin().holder();
    return holder == null
        ? direct
        : through(holder, new DeviceRoute(address, binding.deviceId()), direct);
  }

  /**
   * While its proxy is down, a UDP phone is tried directly, which only a NAT prevents. After that
   * the request is repeated to the proxy, which may be back in time.
   */
  private Target through(Member holder, DeviceRoute route, Target direct) {
    var hop =
        new Target(
            holder.flow(), direct.requestUri(), List.of(route.through(holder)), direct.owner());
    if (direct.flow().equals(holder.flow())) {
      return hop;
    } else if (!holder.isUp()) {
      return direct.or(hop);
    }
    // A stateless proxy never tries the next flow, but finds there the one that a CANCEL must take.
    return requireNonNull(bindings.shared()).stateful ? hop : hop.or(direct);
  }

  /** Returns where a contact forwards calls within its realm, by a spiral; otherwise null. */
  private @Nullable String anotherUserIn(String contact, String address, Realm realm) {
    try {
      SipUri uri = SipUri.parse(contact);
      // With an address and no port, it may be a phone that shares our host.
      if (!realm.hasHost(uri.host())
          || !config.isSelf(uri)
          || (uri.port() == 0 && IpAddresses.literal(uri.host()) != null)) {
        return null;
      }
      String other = ProxyConfig.addressOfRecord(uri, realm);
      // On the next pass only the host tells the realm.
      return other.equals(address) ? null : config.realms().hasSeveral() ? other : contact;
    } catch (MalformedException e) {
      return null;
    }
  }
}
