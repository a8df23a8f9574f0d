package dev.proxychain.benchmarks.testbed.sipp;

import dev.proxychain.benchmarks.testbed.kamailio.Kamailio;
import dev.proxychain.benchmarks.testbed.rig.Child;
import dev.proxychain.benchmarks.testbed.rig.Figures;
import dev.proxychain.benchmarks.testbed.rig.ServerHome;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import dev.proxychain.proxy.transport.Endpoint;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a credential server with no JVM flags, and starts proxies that know its accounts. */
final class Launcher implements AutoCloseable {
  private final Testbed testbed;
  private final int accounts;
  private final SippOptions options;
  private final ServerHome serverHome;
  private final ServerHome.Server server;

  Launcher(Testbed testbed, int accounts, SippOptions options) throws Exception {
    this(testbed, "site-" + accounts, accounts, options);
  }

  /** Takes options of {@code realm set} too. */
  Launcher(Testbed testbed, String name, int accounts, SippOptions options, String... realm)
      throws Exception {
    this.testbed = testbed;
    this.accounts = accounts;
    this.options = options;
    serverHome = new ServerHome(testbed, testbed.file(name));
    serverHome.prepare(accounts, accounts, new Figures("import"));
    if (realm.length > 0) {
      serverHome.admin("realm set " + ServerHome.REALM, realm).awaitOutput();
    }
    server = serverHome.serveWithoutJvmFlags();
  }

  /** Starts a proxy that authenticates INVITE, and sends every call to the callee. */
  ProxyUnderTest proxy(Product product, Mode mode, Endpoint callee) throws Exception {
    boolean stateful = mode == Mode.STATEFUL;
    if (product != Product.PROXYCHAIN) {
      return start(stateful ? product.kamailio().withTransactions() : product.kamailio(), callee);
    }
    String upstream = "--upstream=" + callee;
    return start(stateful ? List.of(upstream) : List.of(upstream, "--stateless"));
  }

  /** Starts a registrar that has no bindings. */
  ProxyUnderTest registrar(Product product) throws Exception {
    return product == Product.PROXYCHAIN ? start(List.of()) : start(product.kamailio(), null);
  }

  private ProxyUnderTest start(Kamailio kamailio, @Nullable Endpoint callee) throws Exception {
    int port = UdpPorts.free(1);
    Child process =
        callee == null
            ? kamailio.launchRegistrar(testbed, port, accounts)
            : kamailio.launchProxy(testbed, port, accounts, callee);
    UdpPorts.awaitSipAnswer(testbed, process, port);
    return new ProxyUnderTest(process, null, port, process.age());
  }

  /** Starts a proxy of ours with these options. */
  ProxyUnderTest start(List<String> more) throws Exception {
    // The default bindings file lies beside the bundle, so a new folder starts with none.
    Path bundle = Files.createTempDirectory(testbed.file("."), "proxy").resolve("edge.bundle");
    Files.copy(serverHome.bundle(ServerHome.EDGE), bundle, StandardCopyOption.COPY_ATTRIBUTES);
    int port = UdpPorts.free(1);
    List<String> args = new ArrayList<>(List.of("run", "--methods=INVITE", "--bundle=" + bundle));
    args.add("--listen=udp://" + Testbed.LOOPBACK + ":" + port);
    args.add("--server=" + Testbed.LOOPBACK + ":" + server.port());
    args.addAll(more);
    Child process = testbed.startProxyJar(options.jvmOptions, args);
    process.awaitReady();
    return new ProxyUnderTest(process, server.process(), port, process.age());
  }

  @Override
  public void close() {
    server.process().close();
  }
}
