package dev.proxychain.server.internal.command;

import dev.proxychain.runtime.cli.CommandLineOnly;
import dev.proxychain.server.internal.admin.PageRequest;
import dev.proxychain.server.internal.proxy.Restriction;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "proxy", description = "Admit, renew, revoke and list proxies.")
final class ProxyCommand extends HomeCommand {
  /** The realms that a proxy serves. */
  static final class Served {
    // In a settings file, realm is the one that init makes.
    @CommandLineOnly
    @Option(
        names = "--realm",
        paramLabel = "REALM",
        description = "Let it serve this realm, and none that is not named.")
    private List<String> realms = new ArrayList<>();
  }

  @Command(description = "Admit a proxy, and write its bundle: key, certificate, CA and realm.")
  void add(
      @Parameters(paramLabel = "ID") String id,
      @Option(names = "--out", paramLabel = "BUNDLE", required = true) Path bundle,
      @Option(names = "--restrict", description = "Let it fetch only its home users.")
          boolean restrict,
      @Mixin Served served,
      @Mixin CertificateDays days)
      throws IOException {
    Duration lifetime = days.lifetime(this);
    withAdmin(
        admin ->
            admin.proxies().add(id, new Restriction(restrict, served.realms), lifetime, bundle));
    out().println("Wrote " + bundle + ". It holds the private key of " + id + ".");
  }

  @Command(
      description = "Write a bundle with a new certificate. The old one works until it expires.")
  void renew(
      @Parameters(paramLabel = "ID") String id,
      @Option(names = "--out", paramLabel = "BUNDLE", required = true) Path bundle,
      @Mixin CertificateDays days)
      throws IOException {
    Duration lifetime = days.lifetime(this);
    withAdmin(admin -> admin.proxies().renew(id, lifetime, bundle));
    out()
        .println(
            "Wrote " + bundle + ". Put it in the old one's place; the proxy needs no restart.");
  }

  @Command(description = "End a proxy's connections, leases and certificates.")
  void revoke(@Parameters(paramLabel = "ID") String id) throws IOException {
    withAdmin(admin -> admin.proxies().revoke(id));
  }

  @Command(
      description =
          "Let a proxy fetch only its home users or, with --realm, only those of some realms.")
  void restrict(@Parameters(paramLabel = "ID") String id, @Mixin Served served) throws IOException {
    if (served.realms.isEmpty()) {
      withAdmin(admin -> admin.proxies().restrict(id, true, null));
    } else {
      withAdmin(admin -> admin.proxies().restrict(id, null, served.realms));
    }
  }

  @Command(description = "Let a proxy fetch any user of any realm.")
  void unrestrict(@Parameters(paramLabel = "ID") String id) throws IOException {
    withAdmin(admin -> admin.proxies().restrict(id, false, List.of()));
  }

  @Command(description = "List the proxies.")
  void list(@Option(names = "--json", description = "Print an array of objects.") boolean json)
      throws IOException {
    withAdmin(
        admin -> {
          var listing =
              new Listing(out(), json, "id", "revoked", "restricted", "expires", "realms");
          PageRequest.forEach(
              admin.proxies()::list,
              proxy ->
                  listing.row(
                      proxy.name(),
                      proxy.revoked(),
                      proxy.restriction().homeOnly(),
                      proxy.expiry().toString(),
                      proxy.restriction().realms()));
          listing.end();
        });
  }
}
