package dev.proxychain.identity.internal.fetch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.testing.FuzzCases;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.stream.Stream;

class ExchangeFuzzTest extends FuzzCases {
  private static final int MAX_BODY = 64;

  @Override
  protected List<byte[]> seeds() {
    return Stream.of(
            "HTTP/1.1 200 OK\r\nCache-Control: public, max-age=60\r\nContent-Length: 4\r\n\r\nbody",
            "HTTP/1.0 200 OK\r\n\r\nuntil the end",
            "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 302 Found\r\nLocation: /moved.pem\r\n\r\n",
            "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2;x\r\nbo\r\n2\r\ndy\r\n0\r\n\r\n")
        .map(text -> text.getBytes(ISO_8859_1))
        .toList();
  }

  @Override
  protected boolean reads(byte[] input) {
    try {
      var socket = new FakeSocket(null, new String(input, ISO_8859_1));
      if (Exchange.get(socket, URI.create("https://certs.invalid/a"), MAX_BODY)
          instanceof Exchange.Found found) {
        assertThat(found.download().content()).hasSizeLessThanOrEqualTo(MAX_BODY);
      }
      return true;
    } catch (IOException refused) {
      return false;
    }
  }
}
