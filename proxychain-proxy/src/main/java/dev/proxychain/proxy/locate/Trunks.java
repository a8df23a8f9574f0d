package dev.proxychain.proxy.locate;

import static java.util.Objects.requireNonNullElse;

import dev.proxychain.internal.credential.Revisions;
import dev.proxychain.internal.directory.Directory;
import dev.proxychain.internal.directory.DirectoryEntry;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.IpAddresses;
import dev.proxychain.proxy.transport.Listeners;
import dev.proxychain.proxy.transport.Sender;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the trunks that have no secret, and the way to their fixed contacts. Thread-safe. */
public final class Trunks {
  private final Directory directory;
  private final Listeners listeners;

  public Trunks(Directory directory, Listeners listeners) {
    this.directory = directory;
    this.listeners = listeners;
  }

  /** Returns the trunk that the sender's address authenticates, or null. */
  public DirectoryEntry.@Nullable Trunk at(Sender sender) {
    Flow source = sender.source();
    // Any page can make a browser connect from the trunk's network.
    return source.transport().isWebSocket() || source.isLoopback()
        ? null
        : directory.trunkAt(source.remote().getAddress());
  }

  /** Returns the trunk as a target for one of its users, or null if no listener can reach it. */
  public @Nullable Target target(DirectoryEntry.Trunk trunk, String user) {
    String contact = trunk.profile().contact();
    Flow flow = flowTo(contact);
    return flow == null
        ? null
        : new Target(
                flow,
                contact,
                List.of(),
                new Owner(trunk.accountId(), Revisions.epochOf(trunk.revision())))
            .withUser(user);
  }

  /** Returns whether the flow leads to a trunk's contact, and so may be connected to. */
  public boolean isContact(Flow flow) {
    DirectoryEntry.Trunk trunk = directory.trunkAt(flow.remote().getAddress());
    Flow contact = trunk == null ? null : flowTo(trunk.profile().contact());
    return contact != null
        && contact.transport() == flow.transport()
        && contact.remote().equals(flow.remote());
  }

  private @Nullable Flow flowTo(String contact) {
    SipUri uri;
    try {
      uri = SipUri.parse(contact);
    } catch (MalformedException e) {
      return null;
    }
    InetAddress address = IpAddresses.literal(uri.host());
    String transport = requireNonNullElse(uri.parameter("transport"), "udp");
    return listeners.all().stream()
        .filter(listener -> listener.transport().token().equalsIgnoreCase(transport))
        .filter(
            listener ->
                address != null && IpAddresses.sameFamily(listener.bound().getAddress(), address))
        .map(
            listener ->
                new Flow(
                    listener,
                    new InetSocketAddress(
                        address,
                        uri.port() != 0 ? uri.port() : listener.transport().defaultPort())))
        .filter(flow -> !flow.isLoopback())
        // From a loopback address nothing else can be reached.
        .min(Comparator.comparing(flow -> flow.listener().bound().getAddress().isLoopbackAddress()))
        .orElse(null);
  }
}
