package dev.proxychain.proxy.registrar;

import dev.proxychain.proxy.locate.Owner;
import dev.proxychain.proxy.locate.Owners;
import dev.proxychain.proxy.routing.ProxyConfig;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Removes the bindings of those who no longer have their account. Routing skips them anyway; this
 * ends their keep-alives, and keeps them from coming back with a restart in an outage. It also
 * keeps their aliases up to date. Thread-safe.
 */
public final class BindingAudit {
  /** How often to call {@link #checkSome}. */
  public static final Duration INTERVAL = Duration.ofMillis(100);

  // Far fewer than may be fetched at once, so that a mass change holds up no call.
  private static final int MAX_CHECKS = 512;

  // Only addresses that have bindings, which bounds it.
  private final Set<String> suspects = ConcurrentHashMap.newKeySet();
  private final AtomicInteger checks = new AtomicInteger();
  private final ProxyConfig config;
  private final Bindings bindings;
  private final Owners owners;

  public BindingAudit(ProxyConfig config, Bindings bindings, Owners owners) {
    this.config = config;
    this.bindings = bindings;
    this.owners = owners;
  }

  public void onChange(String account) {
    String address = config.addressOf(account);
    if (!bindings.of(address).isEmpty()) {
      suspects.add(address);
    }
  }

  /** Looks at any binding, for those at an alias and for changes from before a restart. */
  void visit(String address, Binding binding) {
    Owner owner = binding.owner(address, config);
    if (owners.isSuspect(owner) || !aliasesNow(binding, owner).equals(binding.aliases())) {
      suspects.add(address);
    }
  }

  private List<String> aliasesNow(Binding binding, Owner owner) {
    List<String> aliases =
        owner.alias().isEmpty() && !binding.contact().isEmpty()
            ? owners.aliasesOf(owner.account())
            : null;
    return aliases == null ? binding.aliases() : config.addressesOf(aliases, owner.account());
  }

  public void checkSome() {
    Iterator<String> addresses = suspects.iterator();
    for (int n = checks.get(); n < MAX_CHECKS && addresses.hasNext(); n++) {
      String address = addresses.next();
      addresses.remove();
      bindings.of(address).forEach(binding -> check(address, binding));
    }
  }

  private void check(String address, Binding binding) {
    checks.incrementAndGet();
    Owner owner = binding.owner(address, config);
    var unused =
        owners
            .check(owner)
            .thenAccept(
                status -> {
                  checks.decrementAndGet();
                  if (status == Owners.Status.ENDED) {
                    bindings.remove(address, binding);
                    return;
                  }
                  List<String> aliases = aliasesNow(binding, owner);
                  if (!aliases.equals(binding.aliases())) {
                    bindings.amend(address, binding, binding.withAliases(aliases));
                  }
                });
  }
}
