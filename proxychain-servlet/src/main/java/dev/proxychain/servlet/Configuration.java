package dev.proxychain.servlet;

import static dev.proxychain.servlet.internal.InitParameters.hostPort;
import static dev.proxychain.servlet.internal.InitParameters.missing;
import static dev.proxychain.servlet.internal.InitParameters.oneOf;
import static java.util.function.Function.identity;

import dev.proxychain.AddressPolicy;
import dev.proxychain.Authenticator;
import dev.proxychain.DigestAlgorithm;
import dev.proxychain.Scheme;
import dev.proxychain.client.CredentialClient;
import dev.proxychain.servlet.internal.InitParameters;
import dev.proxychain.servlet.internal.Sources;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import javax.servlet.ServletConfig;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns init parameters into settings. Only this class needs the credential client. */
final class Configuration {
  private static final Logger log = LoggerFactory.getLogger(Configuration.class);

  private static final int SERVER_PORT = 7400;

  private enum Served {
    DEFAULT,
    ALL
  }

  private enum Addresses {
    STRICT,
    OWN_NAME_AT_ANY_HOST,
    ANY_CALLER_ID;

    AddressPolicy policy() {
      return switch (this) {
        case STRICT -> AddressPolicy.strict();
        case OWN_NAME_AT_ANY_HOST -> AddressPolicy.ownNameAtAnyHost();
        case ANY_CALLER_ID -> AddressPolicy.anyCallerId();
      };
    }
  }

  private Configuration() {}

  static ServletAuthenticator.Builder read(ServletConfig config) throws IOException {
    List<Runnable> closers = new ArrayList<>();
    try {
      return start(new InitParameters(config), closers);
    } catch (IOException | RuntimeException | NoClassDefFoundError e) {
      closers.forEach(Runnable::run);
      throw e;
    }
  }

  private static ServletAuthenticator.Builder start(
      InitParameters parameters, List<Runnable> closers) throws IOException {
    CredentialClient.Builder connection = connection(parameters);
    Authenticator.Builder policy = policy(parameters);
    List<InetSocketAddress> trusted =
        parameters.list("trust", InitParameters::peer).orElse(List.of());
    int waitMillis = parameters.optional("in-dialog-wait-ms", Integer::valueOf).orElse(0);
    Function<RequestHandler, RequestHandler> identitySteps = identitySteps(parameters, closers);
    parameters.requireAllKnown();

    CredentialClient client = connection.start();
    closers.add(client::close);
    ServletAuthenticator.Builder builder =
        ServletAuthenticator.builder(policy.credentials(client).build())
            .exempt(request -> isAmong(Sources.of(request), trusted))
            .inDialogWait(Duration.ofMillis(waitMillis));
    builder.identitySteps = identitySteps;
    builder.closers.addAll(closers);
    preload(client);
    return builder;
  }

  private static Function<RequestHandler, RequestHandler> identitySteps(
      InitParameters parameters, List<Runnable> closers) throws IOException {
    Function<RequestHandler, RequestHandler> steps = identity();
    Optional<Path> key = parameters.optional("identity.key", Path::of);
    if (key.isPresent()) {
      steps = steps.andThen(IdentityConfiguration.signing(key.get(), parameters, closers));
    }
    Optional<Path> roots = parameters.optional("identity.roots", Path::of);
    if (roots.isPresent()) {
      steps = steps.andThen(IdentityConfiguration.verifying(roots.get(), parameters, closers));
    }
    return steps;
  }

  private static CredentialClient.Builder connection(InitParameters parameters) {
    CredentialClient.Builder builder = CredentialClient.builder();
    builder.bundle(parameters.optional("bundle", Path::of).orElseThrow(() -> missing("bundle")));
    parameters
        .list("server", text -> hostPort(text, SERVER_PORT))
        .orElseThrow(() -> missing("server"))
        .forEach(server -> builder.server(server.getHostString(), server.getPort()));
    parameters.optional("backup", Path::of).ifPresent(builder::backup);
    return builder;
  }

  private static Authenticator.Builder policy(InitParameters parameters) {
    Authenticator.Builder builder = Authenticator.builder();
    parameters.optional("role", oneOf(Authenticator.Role.class)).ifPresent(builder::role);
    parameters
        .list("schemes", oneOf(Scheme.class))
        .ifPresent(schemes -> builder.schemes(schemes.toArray(Scheme[]::new)));
    parameters
        .list("digest-algorithms", DigestAlgorithm::fromToken)
        .ifPresent(offered -> builder.digestAlgorithms(offered.toArray(DigestAlgorithm[]::new)));
    parameters.list("domains", identity()).ifPresent(builder::domains);
    parameters.list("methods", identity()).ifPresent(builder::onlyMethods);
    if (parameters.optional("realms", oneOf(Served.class)).equals(Optional.of(Served.ALL))) {
      builder.allRealms();
    }
    parameters.list("addresses", oneOf(Addresses.class)).stream()
        .flatMap(List::stream)
        .map(Addresses::policy)
        .reduce(AddressPolicy::or)
        .ifPresent(builder::addressPolicy);
    return builder;
  }

  private static void preload(CredentialClient client) {
    var unused =
        client
            .preload(progress -> {})
            .whenComplete(
                (users, failure) -> {
                  if (failure == null) {
                    log.info("Loaded the credentials of {} users", users);
                  } else {
                    log.warn("Credentials will load once a server answers: {}", failure.toString());
                  }
                });
  }

  private static boolean isAmong(InetSocketAddress source, List<InetSocketAddress> peers) {
    return peers.contains(source) || peers.contains(new InetSocketAddress(source.getAddress(), 0));
  }
}
