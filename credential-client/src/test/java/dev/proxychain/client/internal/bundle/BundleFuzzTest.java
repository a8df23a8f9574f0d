package dev.proxychain.client.internal.bundle;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.client.Samples;
import dev.proxychain.client.internal.binary.Checksummed;
import dev.proxychain.client.internal.file.UnusableFileException;
import dev.proxychain.testing.FuzzCases;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Base64;
import java.util.List;

/** Each input is tried as a file, and as its content under a good checksum. */
class BundleFuzzTest extends FuzzCases {
  @Override
  protected List<byte[]> seeds() throws IOException {
    byte[] file = Samples.fixture("east-1.bundle");
    String body = new String(file, US_ASCII).split("-----", -1)[2];
    return List.of(file, Checksummed.open(Base64.getMimeDecoder().decode(body)));
  }

  @Override
  protected boolean reads(byte[] input) throws IOException {
    String sealed =
        "-----BEGIN PROXYCHAIN BUNDLE-----\n%s\n-----END PROXYCHAIN BUNDLE-----\n"
            .formatted(Base64.getEncoder().encodeToString(Checksummed.seal(input)));
    return opens(input) || opens(sealed.getBytes(US_ASCII));
  }

  private boolean opens(byte[] content) throws IOException {
    try {
      assertThat(Bundle.read(Files.write(folder.resolve("bundle"), content)).proxyName())
          .isNotEmpty();
      return true;
    } catch (UnusableFileException refused) {
      return false;
    }
  }
}
