package dev.proxychain.identity.internal.passport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxychain.internal.sip.MalformedException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest {
  private static Map<?, ?> decode(String json) throws MalformedException {
    return Json.decode(Json.BASE64_URL.encodeToString(json.replace('`', '"').getBytes(ISO_8859_1)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "[]",
        "{}{}",
        "{a:1}",
        "{'a':1}",
        "{`a`:1,}",
        "{`a`:[1,]}",
        "{`a`:1/**/}",
        "{`a`:01}",
        "{`a`:NaN}",
        "{`a`:TRUE}",
        "{`a`:1e19}",
        "{`a`:9223372036854775808}",
        "{`a`:`\t`}",
        "{`a`:`\\'`}",
        "{`a`:`\\u12`}",
        "{`a`:`\u00ff`}",
        "{`a`:null,`\\u0061`:null}"
      })
  void refusesAllButStrictJson(String json) {
    assertThatThrownBy(() -> decode(json)).isInstanceOf(MalformedException.class);
  }

  @Test
  void nestsSixteenDeep() throws MalformedException {
    assertThat(decode("{`a`:" + "[".repeat(15) + "]".repeat(15) + "}")).hasSize(1);
    assertThatThrownBy(() -> decode("{`a`:" + "[".repeat(16) + "]".repeat(16) + "}"))
        .isInstanceOf(MalformedException.class);
  }

  @Test
  void dropsTheFractionOfANumber() throws MalformedException {
    assertThat(decode("{`a`:[1.9,-2,3e2]}").get("a")).isEqualTo(List.of(1L, -2L, 300L));
  }
}
