package dev.proxychain.checks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PackagingIT {
  private static final String SERVER = "credential-server/target/credential-server.jar";
  private static final String PROXY = "examples/target/proxychain-proxy.jar";
  private static final String BENCHMARKS = "jmh-benchmarks/target/benchmarks.jar";

  @ParameterizedTest
  @ValueSource(strings = {SERVER, PROXY, BENCHMARKS})
  void runnableJarCreditsWhatItBundlesAndHoldsNoContainer(String path) throws IOException {
    try (var jar = new JarFile(inProject(path).toFile())) {
      byte[] list =
          jar.getInputStream(jar.getEntry("META-INF/third-party/THIRD-PARTY.txt")).readAllBytes();
      assertThat(new String(list, UTF_8)).contains("org.bouncycastle:bcprov");
    }
    assertThat(entries(path))
        .contains("META-INF/LICENSE", "META-INF/NOTICE")
        .anyMatch(name -> name.matches("META-INF/third-party/bcprov.*/LICENSE.md"))
        .noneMatch(
            name ->
                name.matches("(org/mobicents|org/restcomm|org/apache/catalina|javax/servlet)/.*"));
  }

  @ParameterizedTest
  @ValueSource(strings = {SERVER, PROXY, BENCHMARKS})
  void runnableJarHasOneJsonLibrary(String path) throws IOException {
    assertThat(entries(path))
        .contains("com/google/gson/Gson.class")
        .noneMatch(
            name -> name.matches(".*(jackson|org/json|(javax|jakarta)/json|moshi)/.*\\.class"));
  }

  @ParameterizedTest
  @CsvSource({
    SERVER + ", init --home home --realm example.com, example.com",
    PROXY + ", run --help, --upstream",
    BENCHMARKS + ", -l, dev.proxychain.benchmarks"
  })
  void runnableJarNeedsNothingBesideIt(
      String path, String arguments, String expected, @TempDir Path folder) throws Exception {
    Files.copy(inProject(path), folder.resolve("copy.jar"));
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Path output = folder.resolve("output");
    Process process =
        new ProcessBuilder(
                Stream.concat(
                        Stream.of(java, "-jar", "copy.jar"), Stream.of(arguments.split(" ", -1)))
                    .toList())
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertThat(process.waitFor(2, TimeUnit.MINUTES)).isTrue();
    } finally {
      process.destroyForcibly();
    }

    assertThat(output).content().contains(expected).doesNotContain("WARNING");
    assertThat(process.exitValue()).isZero();
  }

  static List<String> entries(String path) throws IOException {
    try (var jar = new JarFile(inProject(path).toFile())) {
      return jar.stream().map(JarEntry::getName).toList();
    }
  }

  static Path inProject(String path) {
    return Path.of("..", path);
  }
}
