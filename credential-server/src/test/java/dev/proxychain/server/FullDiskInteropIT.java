package dev.proxychain.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.runtime.HostPort;
import dev.proxychain.server.testing.WireProxy;
import dev.proxychain.testing.Program;
import dev.proxychain.testing.Programs;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A server on H2 whose disk really fills up while it serves. */
class FullDiskInteropIT {
  private static final int ACCOUNTS = 1000;
  private static final String CAUSE = "No space left on device|could not write to its file";

  @TempDir Path folder;
  private Programs programs;

  private Program admin(String command) {
    List<String> jar = Programs.java(Path.of("target/credential-server.jar"));
    return programs.start(jar, Programs.words(command + " --home disk/home"));
  }

  private Program importUsers(String prefix) {
    String rows =
        IntStream.range(0, ACCOUNTS)
            .mapToObj(number -> prefix + number + ",secret\n")
            .collect(Collectors.joining());
    programs.write("users.csv", "username,password\n" + rows);
    return admin("user import users.csv");
  }

  @BeforeEach
  void mountDisk() {
    programs = Programs.withSmallDisk(folder, 16);
  }

  @AfterEach
  void unmountDisk() {
    programs.close();
  }

  @Test
  void backupAndImportFailClearlyLoseNothingAndWorkOnceThereIsRoom() throws Exception {
    admin("init --realm example.com").done();
    admin("proxy add edge --out edge.bundle").done();
    Program server = admin("serve --listen 127.0.0.1:0");
    InetSocketAddress address =
        HostPort.resolve(HostPort.parse(server.await("^ready (\\S+) ").group(1)));
    importUsers("early").done();
    admin("backup edge --out disk/edge.backup").done();
    String backup = programs.start("sha256sum disk/edge.backup").done();

    programs.start("cp /dev/zero disk/ballast").exits(1);
    String ofBackup = admin("backup edge --out disk/edge.backup").exits(1).err();
    String ofImport = importUsers("late").exits(1).err();
    assertThat(List.of(ofBackup, ofImport)).allMatch(error -> error.contains("space"));
    // H2 tells the cause only to whoever comes first.
    assertThat(ofBackup + ofImport + server.err()).containsPattern(CAUSE);
    programs.start("rm disk/ballast").done();

    assertThat(programs.start("sha256sum disk/edge.backup").done()).isEqualTo(backup);
    assertThat(programs.start("ls -A disk").done().lines()).containsOnly("home", "edge.backup");
    importUsers("late").done();
    assertThat(admin("user list").done().lines()).hasSize(1 + 2 * ACCOUNTS);
    try (var proxy = WireProxy.ready(address, folder.resolve("edge.bundle"))) {
      assertThat(proxy.fetch("early0").allowsDigest()).isTrue();
      assertThat(proxy.fetch("late0").allowsDigest()).isTrue();
    }
  }
}
