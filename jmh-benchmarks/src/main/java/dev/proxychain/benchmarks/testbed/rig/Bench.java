package dev.proxychain.benchmarks.testbed.rig;

import dev.proxychain.benchmarks.testbed.load.Load;
import java.nio.file.Files;

/**
 * A credential server with accounts, for any number of contenders at once.
 *
 * <pre>{@code
 * var bench = Bench.start(testbed, figures, 10_000);
 * try (Harness harness = bench.harness(ProxySetup.stateful(), Load.of(Login.DIGEST))) {
 *   harness.warmUp(2000, 10);
 *   figures.put("digest", harness.measure(2000, 5).toMap());
 * }
 * }</pre>
 *
 * @param users how many accounts call, from the first on
 */
public record Bench(Testbed testbed, ServerHome serverHome, ServerHome.Server server, int users) {
  /** Makes this many home users of {@link ServerHome#EDGE}, and starts their server. */
  public static Bench start(Testbed testbed, Figures figures, int users, String... serveOptions)
      throws Exception {
    var serverHome = new ServerHome(testbed, Files.createTempDirectory(testbed.file("."), "site"));
    serverHome.prepare(users, users, figures);
    return new Bench(testbed, serverHome, serverHome.serve(0, serveOptions), users);
  }

  /** Starts a contender between phones of its own, who have made no call yet. */
  public Harness harness(Contender contender, Load load) throws Exception {
    return testbed.own(new Harness(this, contender, load));
  }
}
