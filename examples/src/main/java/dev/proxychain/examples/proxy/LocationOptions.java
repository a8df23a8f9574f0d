package dev.proxychain.examples.proxy;

import dev.proxychain.client.internal.file.UnusableFileException;
import dev.proxychain.proxy.ProxyBuilder;
import dev.proxychain.proxy.cluster.ClusterSettings;
import dev.proxychain.proxy.cluster.StoreUrl;
import dev.proxychain.proxy.transport.Endpoint;
import dev.proxychain.runtime.Failure;
import dev.proxychain.runtime.cli.PasswordInput;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code run} that make it one of a cluster. */
final class LocationOptions {
  private static final String PASSWORD_FILE = "--location-password-file";

  @Option(
      names = "--location",
      paramLabel = "URL",
      description =
          "Share registrations with other proxies through redis://HOST:PORT,"
              + " redis-sentinel://HOST:PORT,...#MASTER or redis-cluster://HOST:PORT,..."
              + " Write rediss for TLS.")
  private @Nullable String url;

  @Option(names = "--location-user", paramLabel = "NAME", description = "Its ACL user.")
  private @Nullable String user;

  @Option(names = PASSWORD_FILE, paramLabel = "FILE", description = "Its password.")
  private @Nullable Path passwordFile;

  @Option(
      names = "--location-ca",
      paramLabel = "PEM",
      description = "The authorities of its certificate. Default: the JVM's.")
  private @Nullable Path authorities;

  @Option(
      names = "--location-cert",
      paramLabel = "PEM",
      description = "A client certificate, if it asks for one.")
  private @Nullable Path certificate;

  @Option(names = "--location-key", paramLabel = "PEM", description = "That certificate's key.")
  private @Nullable Path key;

  @Option(
      names = "--cluster-listen",
      paramLabel = "URL",
      description = "Where the other proxies reach this one. Default: the first UDP --listen.")
  private @Nullable String listener;

  void applyTo(ProxyBuilder proxy, @Nullable Path bundle) throws IOException {
    if (url == null) {
      if (Stream.of(user, passwordFile, authorities, certificate, key, listener)
          .anyMatch(Objects::nonNull)) {
        throw new IllegalArgumentException("--cluster-listen and --location-... need --location");
      }
      return;
    }
    StoreUrl store = StoreUrl.parse(url);
    if (bundle == null) {
      throw new IllegalArgumentException(
          "--location needs --bundle, by which proxies know each other");
    }
    Path file = passwordFile;
    var cluster =
        new ClusterSettings(
            store,
            bundle,
            ownListener(),
            user,
            file == null ? null : () -> readPassword(file),
            authorities,
            certificate,
            key);
    cluster.checkFiles();
    proxy.cluster(cluster);
  }

  private @Nullable Endpoint ownListener() {
    try {
      return listener == null ? null : Endpoint.parse(listener);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("--cluster-listen " + listener + ": " + e.getMessage(), e);
    }
  }

  private static String readPassword(Path file) throws IOException {
    try (InputStream in =
        Channels.newInputStream(UnusableFileException.open(PASSWORD_FILE, file))) {
      return PasswordInput.read(in);
    } catch (Failure e) {
      throw new UnusableFileException(
          PASSWORD_FILE, file, "must have the password on its first line, in UTF-8");
    }
  }
}
