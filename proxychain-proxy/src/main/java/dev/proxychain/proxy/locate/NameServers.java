package dev.proxychain.proxy.locate;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import org.xbill.DNS.ExtendedResolver;
import org.xbill.DNS.Lookup;
import org.xbill.DNS.Name;
import org.xbill.DNS.Record;
import org.xbill.DNS.Resolver;
import org.xbill.DNS.ResolverConfig;
import org.xbill.DNS.SimpleResolver;
import org.xbill.DNS.Type;
import org.xbill.DNS.hosts.HostsFileParser;

/** Where names are looked up: at the operator's DNS servers, or else the system's. It blocks. */
public final class NameServers {
  // For each of the three tries at a server.
  private static final Duration TIMEOUT = Duration.ofSeconds(1);

  /** The system's own way from a name to its addresses, which knows more sources than DNS. */
  public interface SystemResolver {
    InetAddress[] lookUp(String host) throws UnknownHostException;
  }

  private final List<InetSocketAddress> servers;
  private final SystemResolver system;

  public NameServers(List<InetSocketAddress> servers, SystemResolver system) {
    this.servers = List.copyOf(servers);
    this.system = system;
  }

  /** Returns whether this name's addresses are for {@link #askSystem} to find. */
  boolean leavesToSystem(Name host) {
    return servers.isEmpty() || isInHostsFile(host);
  }

  List<InetAddress> askSystem(String host) throws UnknownHostException {
    return List.of(system.lookUp(host));
  }

  static boolean isInHostsFile(Name host) {
    HostsFileParser hosts = Lookup.getDefaultHostsFileParser();
    try {
      return hosts.getAddressForHost(host, Type.A).isPresent()
          || hosts.getAddressForHost(host, Type.AAAA).isPresent();
    } catch (IOException unreadable) {
      return false;
    }
  }

  /**
   * Returns the records, which are none if DNS says that there are none.
   *
   * @throws IOException if DNS does not say
   */
  List<Record> ask(Name name, int type) throws IOException {
    var lookup = new Lookup(name, type);
    lookup.setResolver(resolver());
    lookup.setCache(null);
    Record[] records = lookup.run();
    return switch (lookup.getResult()) {
      case Lookup.SUCCESSFUL -> List.of(records);
      case Lookup.HOST_NOT_FOUND, Lookup.TYPE_NOT_FOUND -> List.of();
      default ->
          throw new IOException(Type.string(type) + " " + name + ": " + lookup.getErrorString());
    };
  }

  // Made afresh, since the system's servers can change while the proxy runs.
  private Resolver resolver() {
    List<InetSocketAddress> addresses =
        servers.isEmpty() ? new ResolverConfig().servers() : servers;
    List<Resolver> each = addresses.stream().<Resolver>map(SimpleResolver::new).toList();
    each.forEach(server -> server.setTimeout(TIMEOUT));
    return new ExtendedResolver(each);
  }
}
