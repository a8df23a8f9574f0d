package dev.proxychain.examples.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.testing.Program;
import dev.proxychain.testing.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoIT {
  @Test
  void thePackagedDemoPlaysEverySceneFromAnyFolderAndCleansUp(@TempDir Path folder)
      throws Exception {
    Path scratch = Files.createDirectory(folder.resolve("scratch"));
    List<String> java =
        Programs.java(Path.of("target/proxychain-proxy.jar"), "-Djava.io.tmpdir=" + scratch);
    Program demo = new Programs(folder).start(java, List.of("demo"));

    assertThat(demo.done())
        .containsSubsequence(
            "A first call",
            "INVITE + hello",
            "407 + proxy's proof, i=100",
            "INVITE + answer, i=100",
            "A second call",
            "INVITE + answer, i=98",
            "A replayed request",
            "INVITE + answer, i=98",
            "407",
            "A false proxy",
            "the network could not be authenticated",
            "A call with the credential server stopped",
            "200 OK",
            "A signed call",
            "INVITE + Identity",
            "A forged caller",
            "438",
            "went as they should");
    assertThat(scratch).isEmptyDirectory();
    assertThat(folder.toFile().list()).containsOnly("scratch", "logs");
  }
}
