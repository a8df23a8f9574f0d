package dev.proxychain.models;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.proxychain.models.Checker.Outcome;
import dev.proxychain.models.Checker.Reached;
import dev.proxychain.models.Checker.Unreachable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With the real tools: nothing but an answer is taken for an attack or for a proof. */
class CheckerTest {
  @TempDir Path folder;
  private Duration limit = Duration.ofMinutes(2);

  private Outcome search(Checker checker, String name, String text, String... options)
      throws Exception {
    Path model =
        Files.writeString(Files.createDirectories(folder.resolve("my models")).resolve(name), text);
    return checker.search(model, "three", List.of(options), new Workspace(folder, limit));
  }

  private Outcome spin(String steps, String... options) throws Exception {
    String model = "bool three; int n; byte a[2];\ninit { %s }\n#include \"goal.pml\"\n";
    return search(new Spin(), "model.pml", model.formatted(steps), options);
  }

  private Outcome maude(String rule, String... options) throws Exception {
    String model =
        """
        load "%s"
        mod MODEL is
          including WORLD .
          op three : -> Goal .
          eq start = { none | 0 } .
          eq { none | 3 } reaches three = true .
          %s
        endm
        """;
    Path attacker = Path.of("maude", "attacker.maude").toAbsolutePath();
    return search(new Maude(), "model.maude", model.formatted(attacker, rule), options);
  }

  @Test
  void reachedGoalComesWithItsSteps() throws Exception {
    assertThat(((Reached) spin("n = 41; three = true")).trace()).content().contains("n = 41");
    assertThat(((Reached) maude("rl [jump] : { none | 0 } => { none | 3 } .")).trace())
        .content()
        .contains("jump");
  }

  @Test
  void wholeSearchCountsItsStates() throws Exception {
    assertThat(spin("n = 1")).isInstanceOf(Unreachable.class);
    assertThat(maude("rl { none | 0 } => { none | 1 } .")).isEqualTo(new Unreachable(2));
  }

  @Test
  void syntaxErrorIsNoAnswer() {
    assertThatIOException()
        .isThrownBy(() -> spin("three = = true"))
        .withMessageContaining("syntax");
    assertThatIOException()
        .isThrownBy(() -> maude("rl { none | 0 } => { nun | 3 } ."))
        .withMessageContaining("nun");
  }

  @Test
  void misspeltOptionIsNoAnswer() {
    assertThatIOException().isThrownBy(() -> spin("skip", "TYPO")).withMessageContaining("TYPO");
    assertThatIOException().isThrownBy(() -> maude("", "typo")).withMessageContaining("typo");
  }

  @Test
  void faultInTheModelIsNoAttack() {
    assertThatIOException()
        .isThrownBy(() -> spin("n = 2; a[n] = 1"))
        .withMessageContaining("invalid array index");
  }

  @Test
  void searchThatIsCutShortIsNoProof() {
    assertThatIOException()
        .isThrownBy(() -> spin("do :: n++ :: n == 1000000 -> three = true od"))
        .withMessageContaining("cut short");

    limit = Duration.ofSeconds(1);
    assertThatIOException()
        .isThrownBy(() -> maude("rl { none | N:Nat } => { none | N:Nat + 2 } ."))
        .withMessageContaining("cut short");
  }

  @Test
  void missingToolSaysWhatToInstall() {
    assertThatIOException()
        .isThrownBy(() -> new Workspace(folder, limit).run("output.txt", List.of("./absent")))
        .withMessageContaining("apt-get install maude spin");
  }

  @Test
  void misspeltLineIsNotSkipped() {
    assertThatIllegalArgumentException().isThrownBy(() -> Check.parse("saef window.pml collided"));
  }
}
