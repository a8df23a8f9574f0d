package dev.proxychain.examples.proxy;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.proxychain.Authenticator;
import dev.proxychain.client.CredentialClient;
import dev.proxychain.examples.phone.ProxyAddress;
import dev.proxychain.examples.samples.proxy.JainSipProxy;
import dev.proxychain.examples.samples.proxy.Peer;
import dev.proxychain.examples.samples.proxy.ProxySettings;
import dev.proxychain.identity.PemFiles;
import dev.proxychain.identity.internal.trust.WebTls;
import dev.proxychain.runtime.Failure;
import dev.proxychain.runtime.HostPort;
import dev.proxychain.runtime.cli.Foreground;
import dev.proxychain.runtime.cli.MetricsOption;
import dev.proxychain.runtime.cli.ServiceCommand;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code jain-sip-proxy}: the sample {@link JainSipProxy}, until it is told to stop. */
@Command(
    name = "jain-sip-proxy",
    description = "Run the sample proxy and registrar, which is built on JAIN-SIP and ServerGuard.",
    sortOptions = false,
    abbreviateSynopsis = true)
public final class JainSipProxyCommand extends ServiceCommand {
  @Option(
      names = "--listen",
      paramLabel = "udp://HOST:PORT",
      converter = ProxyAddress.Converter.class,
      defaultValue = "udp://127.0.0.1:5060",
      description = "Also tcp:// and tls://, once each. Default: ${DEFAULT-VALUE}.")
  private List<ProxyAddress> listeners = new ArrayList<>();

  @Option(
      names = "--upstream",
      paramLabel = "udp://HOST:PORT",
      converter = ProxyAddress.Converter.class,
      description = "Send every new request there, and be no registrar. Also tcp:// or tls://.")
  private @Nullable ProxyAddress upstream;

  @Option(names = "--stateless", description = "Forward without transactions.")
  private boolean stateless;

  @Option(names = "--tls-cert", paramLabel = "PEM", description = "The certificate and its chain.")
  private @Nullable Path certificate;

  @Option(names = "--tls-key", paramLabel = "PEM", description = "Its private key.")
  private @Nullable Path key;

  @Option(
      names = "--tls-ca",
      paramLabel = "PEM",
      description = "The authorities of the upstream's certificate. Default: the JVM's.")
  private @Nullable Path authorities;

  @Mixin private final AuthenticationOptions authentication = new AuthenticationOptions();
  @Mixin private final MetricsOption metrics = new MetricsOption();

  @Override
  protected String start(Foreground foreground) throws IOException, InterruptedException {
    var settings =
        new ProxySettings(
            listeners.stream().map(JainSipProxyCommand::resolve).toList(),
            upstream == null ? null : resolve(upstream),
            stateless,
            tls(),
            Map.of());
    Authenticator.Builder authenticator = Authenticator.builder().domains(settings.hosts());
    Optional<CredentialClient> client = authentication.applyTo(authenticator).map(foreground::own);
    var readiness = new Readiness(client, authentication);
    String monitor = readiness.serveMetrics(metrics, foreground, registry -> {});
    readiness.waitBeforeListening();
    JainSipProxy proxy =
        foreground.own(
            client.isPresent()
                ? JainSipProxy.start(settings, authenticator.build())
                : JainSipProxy.startWithoutAuthentication(settings));
    readiness.finishStarting(completedFuture(null));
    return proxy.listeners().stream().map(Peer::toString).collect(Collectors.joining(" "))
        + monitor;
  }

  private static Peer resolve(ProxyAddress given) {
    return new Peer(given.transport(), HostPort.resolve(given.address()));
  }

  private SSLContext tls() throws IOException {
    checkUsage((certificate == null) == (key == null), "TLS needs both --tls-cert and --tls-key");
    checkUsage(
        key != null || listeners.stream().noneMatch(each -> each.transport().equals("tls")),
        "A tls:// listener needs --tls-cert and --tls-key");
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(
          key == null || certificate == null
              ? null
              : WebTls.keyManagers(PemFiles.privateKey(key), PemFiles.certificates(certificate)),
          authorities == null ? null : WebTls.trustManagers(PemFiles.certificates(authorities)),
          null);
      return context;
    } catch (GeneralSecurityException e) {
      throw new Failure("Cannot set up TLS. Check --tls-cert, --tls-key and --tls-ca.", e);
    }
  }
}
