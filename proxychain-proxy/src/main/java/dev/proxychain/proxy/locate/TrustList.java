package dev.proxychain.proxy.locate;

import dev.proxychain.internal.directory.Cidr;
import dev.proxychain.internal.sip.Syntax;
import dev.proxychain.proxy.transport.Sender;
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

  private final List<Cidr> networks = new ArrayList<>();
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

  private static Cidr network(String entry) {
    try {
      return Cidr.parse(entry);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "Cannot trust '%s': write an address, a network such as 192.0.2.0/24, or a certificate's name"
              .formatted(entry),
          e);
    }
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
        && contains(sender.source().remote().getAddress(), sender.names());
  }

  public boolean contains(InetAddress host, Set<String> certifiedNames) {
    return contains(host) || !Collections.disjoint(names, certifiedNames);
  }

  public boolean contains(InetAddress host) {
    for (Cidr network : networks) {
      if (network.contains(host)) {
        return true;
      }
    }
    return false;
  }
}
