package dev.proxychain.models;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.models.Check.Kind;
import dev.proxychain.models.Checker.Outcome;
import dev.proxychain.models.Checker.Reached;
import dev.proxychain.models.Checker.Unreachable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the lines of checks.txt, one search at a time. */
class ModelsTest {
  private static final int MINUTES = 10;

  static Stream<Check> chosen() throws IOException {
    boolean quick = Boolean.getBoolean("models.quick");
    Pattern only = Pattern.compile(System.getProperty("models.only", ""));
    return Check.all().stream()
        .filter(check -> !(quick && check.slow()) && only.matcher(check.toString()).find());
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("chosen")
  @Timeout(value = 2 * MINUTES, unit = TimeUnit.MINUTES)
  void searchEndsAsExpected(Check check) throws Exception {
    Path folder =
        Files.createDirectories(Path.of("target", "checks", check.name().replace(' ', '-')));
    var workspace = new Workspace(folder, Duration.ofMinutes(MINUTES));

    Outcome outcome =
        check.checker().search(check.file(), check.goal(), check.options(), workspace);

    System.out.printf("%-72s %s%n", check, outcome);
    assertThat(outcome)
        .as("%s", check)
        .isInstanceOf(check.kind() == Kind.SAFE ? Unreachable.class : Reached.class);
  }

  @Test
  void everySafeCheckIsOneOptionAwayFromAFailure() throws IOException {
    List<Check> checks = Check.all();

    assertThat(checks)
        .filteredOn(check -> check.kind() == Kind.SAFE)
        .isNotEmpty()
        .allMatch(safe -> checks.stream().anyMatch(other -> undoes(other, safe)));
  }

  private static boolean undoes(Check other, Check safe) {
    long differences =
        Stream.concat(safe.options().stream(), other.options().stream())
            .filter(option -> !option.equalsIgnoreCase("large"))
            .filter(option -> safe.options().contains(option) != other.options().contains(option))
            .count();
    return (other.kind() == Kind.BROKEN || other.kind() == Kind.ATTACK)
        && other.model().equals(safe.model())
        && other.goal().equals(safe.goal())
        && differences == 1;
  }

  @Test
  void everyModelHasAnHonestRun() throws IOException {
    List<Check> honest = Check.all().stream().filter(check -> check.kind() == Kind.HONEST).toList();

    try (Stream<Path> maude = Files.list(Path.of("maude"));
        Stream<Path> spin = Files.list(Path.of("spin"))) {
      assertThat(Stream.concat(maude, spin).map(file -> file.getFileName().toString()))
          .filteredOn(name -> !name.equals("attacker.maude") && !name.equals("goal.pml"))
          .hasSameElementsAs(honest.stream().map(Check::model).toList());
    }
  }
}
