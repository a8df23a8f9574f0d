package dev.proxychain.identity.internal.trust;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.proxychain.identity.IdentityFailure.Kind;
import dev.proxychain.identity.internal.task.Refusal;
import dev.proxychain.identity.internal.task.Workers;
import dev.proxychain.identity.internal.trust.CredentialLoader.Known;
import java.security.Provider;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The operator's trust anchors, and those of the CA list while it is current. */
final class Anchors {
  private final @Nullable Subscription<CaList> caList;
  private final List<Provider> providers;
  private final boolean allowWeakKeys;
  private final Workers workers;
  private final Clock clock;
  private volatile Set<X509Certificate> given;

  Anchors(
      TrustSettings settings,
      @Nullable Subscription<CaList> caList,
      List<Provider> providers,
      Workers workers,
      Clock clock) {
    this.given = Set.copyOf(settings.anchors);
    this.allowWeakKeys = settings.allowWeakKeys;
    this.caList = caList;
    this.providers = providers;
    this.workers = workers;
    this.clock = clock;
  }

  void replace(Collection<X509Certificate> roots) {
    given = Set.copyOf(roots);
  }

  private Set<X509Certificate> listed() {
    CaList list = caList == null ? null : caList.current();
    return list == null ? Set.of() : list.roots();
  }

  /** Returns whether a path that was validated earlier still ends in an anchor. */
  boolean hold(List<X509Certificate> path) {
    X509Certificate root = path.get(path.size() - 1);
    return given.contains(root) || listed().contains(root);
  }

  CompletableFuture<Credential> validate(Known found) {
    if (caList == null || found.pinned()) {
      return validateNow(found);
    }
    return caList
        .await()
        .handle((list, error) -> error)
        .thenCompose(noList -> noList == null ? validateNow(found) : without(noList, found));
  }

  /** The operator's own anchors may do. If not, the missing list is the likely cause. */
  private CompletableFuture<Credential> without(Throwable noList, Known found) {
    return validateNow(found)
        .exceptionallyCompose(
            e -> failedFuture(Refusal.of(Kind.CERTIFICATE_UNTRUSTED, "No CA list", noList)));
  }

  private CompletableFuture<Credential> validateNow(Known found) {
    Set<X509Certificate> roots = new HashSet<>(given);
    roots.addAll(listed());
    var validator = new ChainValidator(roots, providers, allowWeakKeys);
    return workers.submit(() -> validator.validate(found.chain(), found.pinned(), clock.instant()));
  }
}
