package dev.proxychain.server.internal.admin;

import static java.util.Objects.requireNonNullElse;

import dev.proxychain.client.internal.bundle.Bundle;
import dev.proxychain.runtime.Failure;
import dev.proxychain.runtime.file.FileErrors;
import dev.proxychain.runtime.file.OwnerOnly;
import dev.proxychain.server.internal.change.Refusal;
import dev.proxychain.server.internal.database.Sql;
import dev.proxychain.server.internal.proxy.Proxies;
import dev.proxychain.server.internal.proxy.ProxyRecord;
import dev.proxychain.server.internal.proxy.Restriction;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The proxies. A {@link Bundle} holds a private key, which is returned once and not kept. */
public final class ProxyAdmin {
  private final Context context;
  private final Proxies proxies;

  ProxyAdmin(Context context) {
    this.context = context;
    this.proxies = context.home().proxies();
  }

  public ProxyRecord get(String id) {
    return proxies.require(id);
  }

  /** Lists them by id, revoked ones too. A search looks in ids, and minds the case. */
  public Page<ProxyRecord> list(PageRequest request) {
    return request.page(
        proxies.search(request.search(), request.cursor(), request.rows()),
        ProxyRecord::name,
        proxy -> proxy);
  }

  /** Admits a proxy that is new or revoked. */
  public Bundle add(String id, Restriction restriction, Duration lifetime) {
    Proxies.requireName(id);
    return context.edit(
        edit -> {
          Restriction checked = checked(edit.sql(), restriction, Restriction.NONE);
          edit.audit("proxy add", subject(id, checked));
          return proxies.add(edit, id, checked, lifetime);
        });
  }

  /** Like {@link #add(String, Restriction, Duration)}, and writes the bundle to a new file. */
  public void add(String id, Restriction restriction, Duration lifetime, Path bundle)
      throws IOException {
    Proxies.requireName(id);
    OwnerOnly.requireNew(bundle);
    write(add(id, restriction, lifetime), id, bundle);
  }

  /** Returns a bundle with a new certificate. The earlier ones count until they expire. */
  public Bundle renew(String id, Duration lifetime) {
    return context.edit(
        edit -> {
          edit.audit("proxy renew", id);
          return proxies.renew(edit, id, lifetime);
        });
  }

  /**
   * Like {@link #renew(String, Duration)}, and writes the bundle to a new file or over a bundle.
   */
  public void renew(String id, Duration lifetime, Path bundle) throws IOException {
    OwnerOnly.requireWritable(bundle);
    Bundle.requireReplaceable(bundle);
    write(renew(id, lifetime), id, bundle);
  }

  // After the commit, since a running proxy picks the file up at once.
  private static void write(Bundle bundle, String id, Path file) {
    try {
      bundle.write(file);
    } catch (IOException e) {
      throw new Failure(
          "Could not write the bundle: %s. Fix that, then renew the proxy %s."
              .formatted(FileErrors.describe(e), id),
          e);
    }
  }

  /** Ends the proxy's certificates, leases and connections. */
  public void revoke(String id) {
    context.change(
        edit -> {
          proxies.revoke(edit, id);
          edit.audit("proxy revoke", id);
        });
  }

  /**
   * Changes what the proxy may fetch. If that is a change, the proxy drops what it holds.
   *
   * @param homeOnly null to leave that as it is
   * @param realms none for all, or null to leave them as they are
   */
  public Saved<ProxyRecord> restrict(
      String id, @Nullable Boolean homeOnly, @Nullable List<String> realms) {
    return restrict(id, homeOnly, realms, proxy -> {});
  }

  /** The same, unless the precondition throws. It sees the proxy under its row's lock. */
  public Saved<ProxyRecord> restrict(
      String id,
      @Nullable Boolean homeOnly,
      @Nullable List<String> realms,
      Consumer<ProxyRecord> precondition) {
    return context.edit(
        edit -> {
          ProxyRecord proxy = proxies.lock(edit, id);
          precondition.accept(proxy);
          Restriction before = proxy.restriction();
          var asked =
              new Restriction(
                  requireNonNullElse(homeOnly, before.homeOnly()),
                  requireNonNullElse(realms, before.realms()));
          Restriction after = checked(edit.sql(), asked, before);
          if (!after.equals(before)) {
            proxies.restrict(edit, id, after);
            edit.audit(
                after.equals(Restriction.NONE) ? "proxy unrestrict" : "proxy restrict",
                subject(id, after));
          }
          var saved =
              new ProxyRecord(id, proxy.generation(), after, proxy.revoked(), proxy.expiry());
          return new Saved<>(saved, false, !after.equals(before), List.of());
        });
  }

  /** Spells the realms as they are stored. One that has been removed may stay, but not be added. */
  private Restriction checked(Sql sql, Restriction asked, Restriction before) {
    if (asked.realms().size() > Restriction.MAX_REALMS) {
      throw Refusal.invalid(
          "realms", "A proxy is restricted to at most " + Restriction.MAX_REALMS + " realms.");
    }
    Set<String> earlier = Set.copyOf(before.realms());
    List<String> names = new ArrayList<>();
    for (String name : asked.realms()) {
      names.add(
          context
              .home()
              .realms()
              .spellingOf(sql, name)
              .or(() -> Optional.of(name).filter(earlier::contains))
              .orElseThrow(
                  () ->
                      Refusal.invalid(
                          "realms",
                          "There is no realm " + Context.shown(name) + ". Add it first.")));
    }
    return new Restriction(asked.homeOnly(), names);
  }

  private static String subject(String id, Restriction restriction) {
    return restriction.realms().isEmpty()
        ? id
        : "%s homeOnly=%s realms=%s"
            .formatted(id, restriction.homeOnly(), String.join(",", restriction.realms()));
  }
}
