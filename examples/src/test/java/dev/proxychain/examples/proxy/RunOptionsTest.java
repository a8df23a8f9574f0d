package dev.proxychain.examples.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.runtime.cli.Cli;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each mistake in the options is named, with its fix, before anything is served. */
class RunOptionsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--stateless|2|Give --bundle and --server",
        "--auth none --engine other|2|--engine",
        "--auth none,pc|2|none alone",
        "--auth pc --digest-algorithms MD5|2|needs digest",
        "--digest-algorithms SHA-1|2|SHA-512-256",
        "--methods INVITE,ACK|2|cannot be challenged",
        "--listen 127.0.0.1:5060|2|udp://HOST:PORT",
        "--route example.net|2|DOMAIN=URL",
        "--dns-server dns.example.net|2|IP address",
        "--dns-server 127.0.0.1:70000|2|IP address",
        "--failover-on 503,407|2|400 to 599",
        "--failover-after 33|2|from 1 to 32",
        "--ring-timeout 0|2|from 1 to 3600",
        "--stateless --ring-timeout 30|2|Drop --stateless",
        "--listen sip:example.com|2|udp://HOST:PORT",
        "--tls-cert cert.pem|2|--tls-key",
        "--max-message 10|2|1500",
        "--auth none --location redis://127.0.0.1:9|2|needs --bundle",
        "--location redis://:secret@127.0.0.1:9|2|--location-password-file",
        "--location-user proxy|2|need --location",
        "--bundle b --location redis://127.0.0.1:9 --location-ca ca.pem|2|write rediss",
        "--bundle b --location rediss://127.0.0.1:9 --location-ca missing|1|missing",
        "--bundle b --location redis://127.0.0.1:9 --location-password-file missing|1|does not exist",
        "--bundle b --location redis://127.0.0.1:9 --cluster-listen ws://127.0.0.1:0|2|tls://",
        "--auth none --warm-up -1|2|from 0 to 600",
        "--bundle missing --server 127.0.0.1:1 --fetch never|2|every-request",
        "--bundle missing --server 127.0.0.1:1|1|does not exist",
        "--auth none --listen tls://127.0.0.1:0|2|--tls-cert",
        "--auth none --listen udp://0.0.0.0:0|2|--advertise",
        "--auth none --listen udp://127.0.0.1:0 --trust sbc.example.org|2|--tls-ca",
        "--auth none --listen udp://127.0.0.1:0 --upstream udp://[::1]:9|2|add a --listen",
        "--auth none --listen udp://127.0.0.1:0 --upstream udp://127.0.0.1:9 --allow-inbound|2|excludes"
      })
  @Timeout(60)
  void mistakeIsExplained(String options, int status, String hint) {
    var out = new StringWriter();
    var err = new StringWriter();

    assertThat(
            Cli.run(
                new RunCommand(),
                new PrintWriter(out),
                new PrintWriter(err),
                options.split(" ", -1)))
        .isEqualTo(status);
    assertThat(err.toString()).contains(hint).matches("(.+\\R){1,2}");
    assertThat(out.toString()).isEmpty();
  }
}
