package dev.proxychain.proxy.registrar;

import static java.util.Objects.requireNonNullElse;

import dev.proxychain.internal.directory.Registration;
import dev.proxychain.proxy.locate.Owner;
import dev.proxychain.proxy.locate.Owners;
import dev.proxychain.proxy.routing.ProxyConfig;
import dev.proxychain.proxy.transport.IpAddresses;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/** Shows a credential server an account's bindings, and ends them when told to. Thread-safe. */
public final class RegistrationReports implements Registration.Keeper {
  private final ProxyConfig config;
  private final Bindings bindings;
  private final Owners owners;

  public RegistrationReports(ProxyConfig config, Bindings bindings, Owners owners) {
    this.config = config;
    this.bindings = bindings;
    this.owners = owners;
  }

  @Override
  public CompletableFuture<List<Registration>> registrationsOf(String accountId, boolean end) {
    // The check fetches the account, and with it the aliases at which it may have registered.
    return owners
        .check(new Owner(accountId, Owner.UNKNOWN_EPOCH))
        .thenApply(any -> collect(accountId, found -> true, end));
  }

  /** Ends the account's bindings that are reported with this Contact, and returns how many. */
  public int drop(String accountId, String contact) {
    return collect(accountId, found -> found.contact().equals(contact), true).size();
  }

  private List<Registration> collect(
      String accountId, Predicate<Registration> wanted, boolean end) {
    Set<String> addresses = new LinkedHashSet<>(List.of(config.addressOf(accountId)));
    addresses.addAll(
        config.addressesOf(requireNonNullElse(owners.aliasesOf(accountId), List.of()), accountId));
    List<Registration> found = new ArrayList<>();
    for (String address : addresses) {
      SharedBindings cluster = bindings.shared();
      if (end && cluster != null) {
        // The proxies that are up are told themselves.
        cluster.end(
            address,
            cluster.nextOrigin(address),
            copy ->
                copy.account().equals(accountId)
                    && copy.origin().isAtAProxyThatIsDown()
                    && wanted.test(describe(address, copy)));
      }
      for (String key : List.of(address, Registrar.atUpstream(address))) {
        for (Binding binding : bindings.of(key)) {
          if (!binding.account().equals(accountId) || !wanted.test(describe(address, binding))) {
            continue;
          }
          if (end) {
            bindings.remove(key, binding);
          }
          if (end || !owners.isSuspect(binding.owner(key, config))) {
            found.add(describe(address, binding));
          }
        }
      }
    }
    return found;
  }

  /** An edge keeps only the flow, so that stands for the Contact there. */
  private static Registration describe(String address, Binding binding) {
    InetSocketAddress remote = binding.flow().remote();
    String contact =
        binding.contact().isEmpty()
            ? "sip:" + IpAddresses.asHost(remote.getAddress()) + ":" + remote.getPort()
            : binding.contact();
    return new Registration(address, contact, binding.flow().toString(), binding.expiresAtMillis());
  }
}
