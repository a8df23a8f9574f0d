package dev.proxychain.examples.demo;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoIT {
  @Test
  void thePackagedDemoPlaysEverySceneFromAnyFolderAndCleansUp(@TempDir Path folder)
      throws Exception {
    Path scratch = Files.createDirectory(folder.resolve("scratch"));
    Path out = folder.resolve("out");
    Path err = folder.resolve("err");
    Process demo =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Djava.io.tmpdir=" + scratch,
                "-jar",
                Path.of("target/proxychain-proxy.jar").toAbsolutePath().toString(),
                "demo")
            .directory(scratch.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile())
            .start();
    try {
      assertThat(demo.waitFor(3, TimeUnit.MINUTES)).as("the demo ended").isTrue();
    } finally {
      demo.destroyForcibly();
    }

    assertThat(demo.exitValue()).as(Files.readString(out) + Files.readString(err)).isZero();
    assertThat(Files.readString(out))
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
  }
}
