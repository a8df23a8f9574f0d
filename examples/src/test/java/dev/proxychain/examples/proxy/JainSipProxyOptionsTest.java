package dev.proxychain.examples.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.runtime.cli.Cli;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JainSipProxyOptionsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--stateless|2|Give --bundle and --server",
        "--auth none --methods INVITE|2|excludes",
        "--auth none --listen 127.0.0.1:0|2|udp://HOST:PORT",
        "--auth none --listen udp://0.0.0.0:0|2|phones can reach",
        "--auth none --listen udp://127.0.0.1:0 --listen udp://127.0.0.1:0|2|one address",
        "--auth none --listen tls://127.0.0.1:0|2|--tls-cert",
        "--auth none --tls-cert cert.pem|2|--tls-key",
        "--auth none --tls-ca missing.pem|1|does not exist"
      })
  @Timeout(60)
  void mistakeIsExplained(String options, int status, String hint) {
    var out = new StringWriter();
    var err = new StringWriter();
    String[] arguments = options.split(" ", -1);

    assertThat(
            Cli.run(
                new JainSipProxyCommand(), new PrintWriter(out), new PrintWriter(err), arguments))
        .isEqualTo(status);
    assertThat(err.toString()).contains(hint).matches("(.+\\R){1,2}");
    assertThat(out.toString()).isEmpty();
  }
}
