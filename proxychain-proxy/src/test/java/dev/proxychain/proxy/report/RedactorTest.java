package dev.proxychain.proxy.report;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RedactorTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "Authorization: Digest username=\"a\", response=\"SECRET\", cnonce=\"SECRET\"",
        "proxy-authorization \t: Digest username=\"a\",\r\n response=\"SECRET\"",
        "Proxy-Authorization: Digest username=\"a, response=\"SECRET\"",
        "Proxy-Authorization: PC v=2, realm=\"r\", hmac=\"SECRET\"",
        "Proxy-Authenticate: PC v=2, realm=\"r\", nda=\"SECRET\"",
        "Subject: x\nAuthorization: Basic SECRET",
        "Subject: x\rAuthorization: Bearer SECRET=",
        "Authentication-Info: rspauth=\"SECRET\"",
        "Security-Verify: digest;d-ver=\"SECRET\"",
        "Contact: <sip:alice:SECRET@example.com>",
        "Proxychain-Hop: SECRET",
        "Route: <sip:pcd2-SECRET@192.0.2.1;lr>, <sips:pcp2-SECRET@192.0.2.1;lr>",
        "\r\na=crypto:1 AES_CM_128_HMAC_SHA1_80 inline:SECRET|2^20;inline:SECRET",
        "\r\nk=clear:SECRET\r\na=ice-pwd:SECRET\r\na=key-mgmt:mikey SECRET"
      })
  void secretsAreBlanked(String lines) {
    assertThat(
            Redactor.redact("INVITE sip:b@example.com SIP/2.0\r\n" + lines + "\r\nExpires: 60\r\n"))
        .doesNotContain("SECRET")
        .contains("***")
        .endsWith("\r\nExpires: 60\r\n");
  }

  @Test
  void whatHelpsADiagnosisStays() {
    String rest =
        "Contact: <sip:192.0.2.1:5060>, <sip:a@b>\r\nSubject: $1 \\ authorization: none\r\n";

    assertThat(
            Redactor.redact(
                "Authorization: Digest username=\"$1\", realm=\"r\", nonce=\"n\", algorithm=MD5\r\n"
                    + rest))
        .isEqualTo(
            "Authorization: Digest username=\"$1\", realm=\"r\", nonce=\"***\", algorithm=\"MD5\"\r\n"
                + rest);
  }
}
