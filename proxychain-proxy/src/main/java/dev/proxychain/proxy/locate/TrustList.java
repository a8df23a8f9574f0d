package dev.proxychain.proxy.locate;

import dev.proxychain.internal.sip.Syntax;
import dev.proxychain.proxy.transport.IpAddresses;
import dev.proxychain.proxy.transport.Sender;
import java.math.BigInteger;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** The peers that the operator trusts besides the upstreams: networks and certificate names. */
public final class TrustList {
  private static final Pattern NAME = Pattern.compile("([a-z0-9-]+\\.)*[a-z][a-z0-9-]*");

  private record Network(BigInteger prefix, int hostBits, int addressBytes) {
    boolean contains(byte[] address) {
      return address.length == addressBytes
          && new BigInteger(1, address).shiftRight(hostBits).equals(prefix);
    }
  }

  private final List<Network> networks = new ArrayList<>();
  private final Set<String> names = new HashSet<>();

  /** Reads entries such as {@code 192.0.2.7}, {@code 2001:db8::/32} and {@code sbc.example.net}. */
  public TrustList(Collection<String> entries) {
    for (String entry : entries) {
      if (NAME.matcher(Syntax.lowerCase(entry)).matches()) {
        names.add(Syntax.lowerCase(entry));
      } else {
        networks.add(network(entry));
      }
    }
  }

  private static Network network(String entry) {
    String[] parts = entry.split("/", 2);
    InetAddress address = IpAddresses.literal(parts[0]);
    if (address != null && (parts.length == 1 || parts[1].matches("\\d{1,3}"))) {
      byte[] bytes = address.getAddress();
      int hostBits = parts.length == 1 ? 0 : bytes.length * Byte.SIZE - Integer.parseInt(parts[1]);
      if (hostBits >= 0) {
        return new Network(new BigInteger(1, bytes).shiftRight(hostBits), hostBits, bytes.length);
      }
    }
    throw new IllegalArgumentException(
        "Cannot trust '%s': write an address, a network such as 192.0.2.0/24, or a certificate's name"
            .formatted(entry));
  }

  /** Returns whether any entry is a name, which only a TLS certificate can prove. */
  public boolean hasNames() {
    return !names.isEmpty();
  }

  boolean hasName(String name) {
    return names.contains(name);
  }

  public boolean contains(Sender sender) {
    // Any page can make a browser connect, from the browser's address and with its certificate.
    return !sender.source().transport().isWebSocket()
        && (contains(sender.source().remote().getAddress())
            || !Collections.disjoint(names, sender.names()));
  }

  public boolean contains(InetAddress host) {
    byte[] address = host.getAddress();
    for (Network network : networks) {
      if (network.contains(address)) {
        return true;
      }
    }
    return false;
  }
}
