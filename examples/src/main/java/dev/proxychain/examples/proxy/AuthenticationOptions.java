package dev.proxychain.examples.proxy;

import static java.util.Objects.requireNonNull;

import dev.proxychain.Authenticator;
import dev.proxychain.DigestAlgorithm;
import dev.proxychain.Scheme;
import dev.proxychain.client.CredentialClient;
import dev.proxychain.client.Fetching;
import dev.proxychain.client.internal.bundle.Bundle;
import dev.proxychain.proxy.ProxyBuilder;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Option;

/** The options of both proxies that say how to authenticate, and where credentials come from. */
final class AuthenticationOptions {
  private static final Logger log = LoggerFactory.getLogger(AuthenticationOptions.class);
  private static final String NONE = "none";
  // IANA's registry.
  private static final Set<String> REGISTERED_METHODS =
      Set.of(
          "ACK BYE CANCEL INFO INVITE MESSAGE NOTIFY OPTIONS PRACK PUBLISH REFER REGISTER SUBSCRIBE UPDATE"
              .split(" "));
  private static final Map<String, Scheme> SCHEMES =
      Map.of(
          "pc", Scheme.PROXYCHAIN,
          "digest", Scheme.DIGEST,
          "pc1", Scheme.PROXYCHAIN_V1_MD5,
          "pc1-sha1", Scheme.PROXYCHAIN_V1_SHA_1);
  private static final Map<String, Fetching> FETCHING =
      Map.of(
          "prefetch", Fetching.PREFETCH,
          "on-demand", Fetching.ON_DEMAND,
          "every-request", Fetching.EVERY_REQUEST);

  @Option(
      names = "--bundle",
      paramLabel = "BUNDLE",
      description = "This proxy's file from 'credential-server proxy add'.")
  private @Nullable Path bundle;

  @Option(
      names = "--server",
      paramLabel = "HOST:PORT",
      split = ",",
      description = "The credential servers, for failover.")
  private List<InetSocketAddress> servers = new ArrayList<>();

  @Option(
      names = "--backup",
      paramLabel = "FILE",
      description = "Credentials from 'credential-server backup', for when no server answers.")
  private @Nullable Path backup;

  @Option(
      names = "--fetch",
      paramLabel = "WHEN",
      description = "prefetch (the default), on-demand, or every-request, which caches nothing.")
  private String fetching = "prefetch";

  @Option(
      names = "--roaming-capacity",
      paramLabel = "USERS",
      description = "How many users who are not preloaded to cache.")
  private @Nullable Integer roamingCapacity;

  @Option(
      names = "--auth",
      paramLabel = "SCHEME",
      split = ",",
      defaultValue = "pc,digest",
      description = "pc, digest, pc1 or pc1-sha1; or none. Default: ${DEFAULT-VALUE}.")
  private List<String> schemes = new ArrayList<>();

  @Option(
      names = "--digest-algorithms",
      paramLabel = "NAME",
      split = ",",
      description = "MD5, SHA-256 or SHA-512-256, in the order offered. Default: MD5.")
  private List<String> digestAlgorithms = new ArrayList<>();

  @Option(
      names = "--methods",
      paramLabel = "METHOD",
      split = ",",
      description = "Challenge only these, and REGISTER. Default: all that can be.")
  private List<String> methods = new ArrayList<>();

  @Nullable Path bundle() {
    return bundle;
  }

  boolean fetchesOnEveryRequest() {
    return FETCHING.get(fetching) == Fetching.EVERY_REQUEST;
  }

  /**
   * Sets the proxy's authentication and its token key.
   *
   * @param realm used only if there is no bundle
   * @return the client that it has started, which the caller closes; none for {@code --auth none}
   */
  Optional<CredentialClient> applyTo(ProxyBuilder proxy, String realm) throws IOException {
    Authenticator.Builder authenticator = Authenticator.builder();
    Optional<CredentialClient> client = applyTo(authenticator);
    try {
      if (client.isPresent()) {
        proxy.authentication(authenticator);
        useBundle(proxy, requireNonNull(bundle));
      } else {
        proxy.withoutAuthentication(bundle == null ? realm : useBundle(proxy, bundle).realm());
      }
      return client;
    } catch (IOException | RuntimeException e) {
      client.ifPresent(CredentialClient::close);
      throw e;
    }
  }

  /**
   * Sets an authenticator's schemes, methods and credentials.
   *
   * @return the client that it has started, which the caller closes; none for {@code --auth none}
   */
  Optional<CredentialClient> applyTo(Authenticator.Builder authenticator) throws IOException {
    Optional<CredentialClient.Builder> client = prepare(authenticator);
    if (client.isEmpty()) {
      return Optional.empty();
    }
    CredentialClient started = client.get().start();
    authenticator.credentials(started);
    return Optional.of(started);
  }

  /** Fails where {@link #applyTo} would, and connects to nothing. */
  void check() throws IOException {
    prepare(Authenticator.builder());
    if (bundle != null) {
      Bundle.read(bundle);
    }
  }

  private Optional<CredentialClient.Builder> prepare(Authenticator.Builder authenticator) {
    if (schemes.equals(List.of(NONE))) {
      if (!methods.isEmpty() || !digestAlgorithms.isEmpty()) {
        throw new IllegalArgumentException(
            "--auth none excludes --methods and --digest-algorithms");
      }
      return Optional.empty();
    }
    setSchemesAndMethods(authenticator);
    if (bundle == null || servers.isEmpty()) {
      throw new IllegalArgumentException("Give --bundle and --server, or else --auth none");
    }
    return Optional.of(client(bundle));
  }

  private static Bundle useBundle(ProxyBuilder proxy, Path file) throws IOException {
    Bundle bundle = Bundle.read(file);
    proxy.tokenKey(bundle.deriveKey("relay tokens"));
    return bundle;
  }

  private void setSchemesAndMethods(Authenticator.Builder settings) {
    if (!SCHEMES.keySet().containsAll(schemes)) {
      throw new IllegalArgumentException(
          "--auth takes pc, digest, pc1 and pc1-sha1, or none alone");
    }
    settings.schemes(schemes.stream().map(SCHEMES::get).toArray(Scheme[]::new));
    if (!digestAlgorithms.isEmpty()) {
      if (!schemes.contains("digest")) {
        throw new IllegalArgumentException("--digest-algorithms needs digest in --auth");
      }
      settings.digestAlgorithms(
          digestAlgorithms.stream()
              .map(DigestAlgorithm::fromToken)
              .toArray(DigestAlgorithm[]::new));
    }
    // A stray space would leave the method that was meant unchallenged.
    if (!methods.stream().allMatch(method -> method.matches("[\\w.!%*+`'~-]+"))) {
      throw new IllegalArgumentException("--methods takes names with only commas between them");
    }
    if (!methods.isEmpty()) {
      settings.onlyMethods(methods);
      warnOfMethods();
    }
  }

  private void warnOfMethods() {
    List<String> names = methods.stream().map(name -> name.toUpperCase(Locale.ROOT)).toList();
    names.stream()
        .filter(name -> !REGISTERED_METHODS.contains(name))
        .forEach(
            name ->
                log.warn(
                    "--methods has {}, which is no registered SIP method. Check its spelling.",
                    name));
    if (!names.contains("INVITE")) {
      log.warn("INVITE is not challenged, since --methods leaves it out. Anyone can place calls.");
    }
  }

  private CredentialClient.Builder client(Path bundle) {
    Fetching when = FETCHING.get(fetching);
    if (when == null) {
      throw new IllegalArgumentException("--fetch takes prefetch, on-demand or every-request");
    }
    if (when == Fetching.EVERY_REQUEST && backup != null) {
      throw new IllegalArgumentException("--fetch every-request excludes --backup");
    }
    CredentialClient.Builder client = CredentialClient.builder().bundle(bundle).fetching(when);
    servers.forEach(server -> client.server(server.getHostString(), server.getPort()));
    if (backup != null) {
      client.backup(backup);
    }
    return roamingCapacity == null ? client : client.roamingCapacity(roamingCapacity);
  }
}
