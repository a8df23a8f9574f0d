package dev.proxychain.benchmarks.testbed.endurance;

import dev.proxychain.benchmarks.testbed.rig.Child;
import dev.proxychain.benchmarks.testbed.rig.PostgresCluster;
import dev.proxychain.benchmarks.testbed.rig.ServerHome;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import dev.proxychain.runtime.Failure;
import dev.proxychain.runtime.file.OwnerOnly;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Fills the file system of the database and the backup file, and then tries to write to both. */
final class FullDisk {
  private static final long MAX_BYTES = 1L << 30;
  // More than fits into the database's files as they are.
  private static final int LATE_ACCOUNTS = 200_000;

  private final Testbed testbed;
  private final ServerHome serverHome;
  private final PostgresCluster database;
  private final Path folder;
  private byte[] goodBackup = new byte[0];

  FullDisk(Testbed testbed, Path disk, ServerHome serverHome, PostgresCluster database)
      throws IOException {
    this.testbed = testbed;
    this.serverHome = serverHome;
    this.database = database;
    Path own = Files.createTempDirectory(disk, "proxychain-full");
    testbed.own(() -> OwnerOnly.deleteTree(own));
    this.folder = own;
  }

  /** Refuses a file system so large that others are likely to depend on it. */
  static void requireSmall(Path disk) throws IOException {
    if (Files.getFileStore(disk).getTotalSpace() > MAX_BYTES) {
      throw new Failure(disk + " would be filled. Mount a file system of 128 MiB to 1 GiB there.");
    }
  }

  void begin() throws Exception {
    Path backup = folder.resolve("edge.backup");
    serverHome.backUp(backup, "");
    goodBackup = Files.readAllBytes(backup);
    Path accounts = testbed.file("late.csv");
    Files.write(
        accounts,
        IntStream.rangeClosed(0, LATE_ACCOUNTS)
            .mapToObj(n -> n == 0 ? "username,password" : "late" + n + ",secret")
            .toList());
    fill();
    requireClearFailure(serverHome.admin("backup " + ServerHome.EDGE, "--out", backup.toString()));
    requireClearFailure(serverHome.admin("user import", accounts.toString()));
  }

  private void fill() throws IOException {
    byte[] block = new byte[4096];
    try (OutputStream ballast = Files.newOutputStream(folder.resolve("ballast"))) {
      while (Files.getFileStore(folder).getUsableSpace() > 0) {
        ballast.write(block);
      }
    }
  }

  private static void requireClearFailure(Child command) throws Exception {
    if (command.awaitStatus() != 1 || !command.lastError().contains("No space left on device")) {
      throw command.failure();
    }
  }

  void end() throws Exception {
    Files.delete(folder.resolve("ballast"));
    if (!Arrays.equals(goodBackup, Files.readAllBytes(folder.resolve("edge.backup")))) {
      throw new Failure("The backup that failed has changed the earlier file");
    }
    if (database.process().hasEnded()) {
      testbed.say("PostgreSQL stopped itself, and is started again");
      database.start();
    }
    serverHome.backUp(folder.resolve("edge.backup"), "");
  }
}
