package dev.proxychain.server.internal.command;

import dev.proxychain.server.internal.proxy.ProxyRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "proxy", description = "Admit, renew, revoke and list proxies.")
final class ProxyCommand extends HomeCommand {

  @Command(description = "Admit a proxy, and write its bundle: key, certificate, CA and realm.")
  void add(
      @Parameters(paramLabel = "ID") String id,
      @Option(names = "--out", paramLabel = "BUNDLE", required = true) Path bundle,
      @Option(names = "--restrict", description = "Let it fetch only its home users.")
          boolean restrict,
      @Mixin CertificateDays days)
      throws IOException {
    Duration lifetime = days.lifetime(this);
    withHome(home -> home.proxies().add(id, restrict, lifetime, bundle));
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
    withHome(home -> home.proxies().renew(id, lifetime, bundle));
    out()
        .println(
            "Wrote " + bundle + ". Put it in the old one's place; the proxy needs no restart.");
  }

  @Command(description = "End a proxy's connections, leases and certificates.")
  void revoke(@Parameters(paramLabel = "ID") String id) throws IOException {
    withHome(home -> home.proxies().revoke(id));
  }

  @Command(description = "Let a proxy fetch only its home users.")
  void restrict(@Parameters(paramLabel = "ID") String id) throws IOException {
    withHome(home -> home.proxies().setHomeOnly(id, true));
  }

  @Command(description = "Let a proxy fetch any user.")
  void unrestrict(@Parameters(paramLabel = "ID") String id) throws IOException {
    withHome(home -> home.proxies().setHomeOnly(id, false));
  }

  @Command(description = "List the proxies.")
  void list(@Option(names = "--json", description = "Print an array of objects.") boolean json)
      throws IOException {
    withHome(
        home -> {
          var listing = new Listing(out(), json, "id", "revoked", "restricted", "expires");
          for (ProxyRecord proxy : home.proxies().list()) {
            listing.row(proxy.name(), proxy.revoked(), proxy.homeOnly(), proxy.expiry().toString());
          }
          listing.end();
        });
  }
}
