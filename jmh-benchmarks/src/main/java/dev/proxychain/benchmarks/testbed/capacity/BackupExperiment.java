package dev.proxychain.benchmarks.testbed.capacity;

import dev.proxychain.benchmarks.testbed.rig.Child;
import dev.proxychain.benchmarks.testbed.rig.Daemon;
import dev.proxychain.benchmarks.testbed.rig.Experiment;
import dev.proxychain.benchmarks.testbed.rig.Figures;
import dev.proxychain.benchmarks.testbed.rig.Phones;
import dev.proxychain.benchmarks.testbed.rig.RunningProxy;
import dev.proxychain.benchmarks.testbed.rig.ServerHome;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import dev.proxychain.runtime.cli.Cli;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "backup",
    description = "Time a backup file, call from it with no server, and damage it.")
public final class BackupExperiment extends Experiment {
  private static final int SAMPLE = 100;

  @Mixin private final ServerHomeOptions sizes = new ServerHomeOptions(5_000_000);

  @Option(names = "--length", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  private int length = 100;

  @Override
  protected void run(Testbed testbed, Figures figures) throws Exception {
    ServerHome serverHome = sizes.prepare(this, testbed, figures);
    Path file = testbed.file("edge.backup");

    testbed.say("Writing the backup file");
    long start = System.nanoTime();
    long stored = serverHome.backUp(file, "--length " + length);
    figures.putSeconds("backupSeconds", Duration.ofNanos(System.nanoTime() - start));
    figures.put("chainLength", length);
    figures.put("maxHeapMegabytes", ServerHome.HEAP_MEGABYTES);
    figures.put("fileBytes", Files.size(file));
    figures.put("storedBytesPerUser", (double) Files.size(file) / stored);
    figures.expect(stored == sizes.accounts(), "The backup file lacks accounts");

    // It takes connections and drops them, so no other program can be mistaken for a server.
    ServerSocket noServer = testbed.own(Testbed.listen());
    Daemon.start(
        "no server",
        () -> {
          while (true) {
            noServer.accept().close();
          }
        });
    var trial = new Trial(testbed, figures, file, noServer.getLocalPort());
    trial.callFrom(serverHome.bundle(ServerHome.EDGE), sizes.accounts());
    trial.expectRefusal("foreign", serverHome.bundle(ServerHome.EMPTY), "another proxy");
    try (var bytes = new RandomAccessFile(file.toFile(), "rw")) {
      flipMiddleBit(bytes);
      trial.expectRefusal("altered", serverHome.bundle(ServerHome.EDGE), "is altered");
      flipMiddleBit(bytes);
      bytes.setLength(bytes.length() - 1);
      trial.expectRefusal("truncated", serverHome.bundle(ServerHome.EDGE), "is truncated");
    }
  }

  private static void flipMiddleBit(RandomAccessFile bytes) throws IOException {
    bytes.seek(bytes.length() / 2);
    int flipped = bytes.read() ^ 1;
    bytes.seek(bytes.length() / 2);
    bytes.write(flipped);
  }

  /** Starts proxies that have only the file. */
  private record Trial(Testbed testbed, Figures figures, Path file, int serverPort) {
    void callFrom(Path bundle, int accounts) throws Exception {
      testbed.say("Starting a proxy from the file alone");
      var phones = new Phones(testbed);
      String upstream = phones.asUpstream();
      var proxy = RunningProxy.start(testbed, bundle, serverPort, 0, "--backup=" + file, upstream);
      figures.putSeconds("coldStartSeconds", proxy.process().age());
      int[] sample =
          new Random().ints(0, accounts).distinct().limit(Math.min(SAMPLE, accounts)).toArray();
      for (int index : sample) {
        phones.callOnce(proxy, Phones.subscriber(index));
      }
      phones.report(figures);
      proxy.process().close();
    }

    void expectRefusal(String kind, Path bundle, String reason) throws Exception {
      testbed.say("Starting a proxy with the file " + kind);
      try (Child proxy = RunningProxy.launch(testbed, bundle, serverPort, 0, "--backup=" + file)) {
        boolean refused = proxy.readyOrEnded().isEmpty() && proxy.awaitStatus() == Cli.FAILED;
        figures.put(kind, proxy.lastError().replace(file.toString(), "FILE"));
        figures.expect(
            refused && proxy.lastError().contains(reason),
            "The " + kind + " file was not refused with its reason");
      }
    }
  }
}
