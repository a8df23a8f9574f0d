package dev.proxychain.benchmarks.testbed.sipp;

import dev.proxychain.benchmarks.testbed.rig.Child;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A proxy that is ready for requests.
 *
 * @param server its credential server, or null if it has the passwords in memory
 * @param startUp from its launch until it was ready
 */
record ProxyUnderTest(Child process, @Nullable Child server, int port, Duration startUp)
    implements AutoCloseable {
  /** CPU time in all threads and in the kernel. */
  record Cpu(long proxyNanos, long serverNanos) {
    Cpu since(Cpu earlier) {
      return new Cpu(proxyNanos - earlier.proxyNanos, serverNanos - earlier.serverNanos);
    }

    double microsEach(long count) {
      return (proxyNanos + serverNanos) / 1000.0 / count;
    }

    double serverMicrosEach(long count) {
      return serverNanos / 1000.0 / count;
    }
  }

  /**
   * Returns the CPU used so far.
   *
   * @throws Failure if the proxy or its server has ended
   */
  Cpu cpu() {
    return new Cpu(cpuOf(process), server == null ? 0 : cpuOf(server));
  }

  private static long cpuOf(Child child) {
    if (child.hasEnded()) {
      throw child.failure();
    }
    return child.cpuNanos();
  }

  double peakResidentMegabytes() throws IOException {
    return process.peakResidentBytes() / 1e6;
  }

  @Override
  public void close() {
    process.close();
  }
}
