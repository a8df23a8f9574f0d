package dev.proxychain.benchmarks.testbed.rig;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A proxy from the proxy's jar that is ready. */
public record RunningProxy(Child process, InetSocketAddress address, Metrics metrics) {
  private static final int BASE_HEAP_MEGABYTES = 256;
  private static final int USERS_PER_MEGABYTE = 2000;

  /** Launches a proxy with a heap for this many users, and does not wait for it. */
  public static Child launch(
      Testbed testbed, Path bundle, int serverPort, int users, String... options)
      throws IOException {
    List<String> args =
        new ArrayList<>(
            List.of(
                "run",
                "--bundle=" + bundle,
                "--server=" + Testbed.LOOPBACK + ":" + serverPort,
                "--metrics=" + Testbed.LOOPBACK + ":0"));
    args.addAll(List.of(options));
    if (args.stream().noneMatch(option -> option.startsWith("--listen="))) {
      args.add("--listen=udp://" + Testbed.LOOPBACK + ":0");
    }
    return testbed.startProxyJar(BASE_HEAP_MEGABYTES + users / USERS_PER_MEGABYTE, args);
  }

  public static RunningProxy start(
      Testbed testbed, Path bundle, int serverPort, int users, String... options) throws Exception {
    return once(launch(testbed, bundle, serverPort, users, options));
  }

  /** Waits until a proxy that was launched with {@code --metrics} is ready. */
  static RunningProxy once(Child process) throws Exception {
    List<String> ready = process.awaitReady();
    var address = Testbed.loopback(URI.create(ready.get(1)).getPort());
    return new RunningProxy(process, address, new Metrics(ready.get(ready.size() - 1)));
  }

  /** Returns a figure of its credential client, such as {@code home_users}. */
  public long credentials(String name) throws IOException {
    return metrics.read("proxychain_credentials_" + name);
  }
}
