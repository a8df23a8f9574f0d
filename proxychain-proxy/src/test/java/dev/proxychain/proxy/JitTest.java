package dev.proxychain.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import java.io.InputStream;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class JitTest {
  private static final Pattern OUR_METHODS =
      Pattern.compile("\"-?(dev/proxychain/[\\w/]+?)(/\\*|\\*?)\\.(\\w+|\\*)\"");

  @Test
  void hotSpotAcceptsTheDirectives() {
    assertThatNoException().isThrownBy(Jit::addDirectives);
  }

  /** The JVM says nothing of a pattern that a renaming has left with no match. */
  @Test
  void directivesNameCodeThatExists() throws Exception {
    String directives;
    try (InputStream in = Jit.class.getResourceAsStream(Jit.DIRECTIVES)) {
      directives = new String(in.readAllBytes(), UTF_8);
    }
    List<MatchResult> patterns = OUR_METHODS.matcher(directives).results().toList();
    assertThat(patterns).hasSize(directives.split("dev/proxychain", -1).length - 1);

    for (MatchResult pattern : patterns) {
      if (pattern.group(2).equals("/*")) {
        assertThat(Jit.class.getResource("/" + pattern.group(1))).as(pattern.group()).isNotNull();
      } else {
        Class<?> type = Class.forName(pattern.group(1).replace('/', '.'));
        assertThat(type.getDeclaredMethods())
            .as(pattern.group())
            .anyMatch(method -> List.of("*", method.getName()).contains(pattern.group(3)));
      }
    }
  }
}
