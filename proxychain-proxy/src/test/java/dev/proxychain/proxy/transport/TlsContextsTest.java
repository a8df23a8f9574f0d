package dev.proxychain.proxy.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxychain.identity.internal.trust.TestAuthority;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslProvider;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TlsContextsTest {
  private final TestAuthority root = TestAuthority.root("Test authority", Instant.now());
  @TempDir Path folder;
  private long writes;

  @ParameterizedTest
  @CsvSource({"P-256, P-256", "RSA-2048, RSA-2048", "P-256, RSA-2048", "RSA-2048, P-256"})
  void onlyTheCertificatesOwnKeyIsTaken(String certified, String other) throws IOException {
    var own = root.issue("own", TestAuthority.keyPair(certified), Instant.now());
    write("cert.pem", own.chainPem());
    write("key.pem", root.issue("other", TestAuthority.keyPair(other), Instant.now()).keyPem());

    assertThatThrownBy(this::load)
        .isInstanceOf(IOException.class)
        .hasMessageContaining("key.pem is the key of the first certificate in");

    write("key.pem", own.keyPem());
    assertThat(nameShownBy(load())).isEqualTo("CN=own");
  }

  @Test
  void aRenewalTakesEffectOnlyWhenBothFilesAreThere() throws IOException {
    var old = root.issue("old", TestAuthority.keyPair("P-256"), Instant.now());
    var renewed = root.issue("renewed", TestAuthority.keyPair("P-256"), Instant.now());
    write("cert.pem", old.chainPem());
    write("key.pem", old.keyPem());
    TlsContexts contexts = load();

    write("cert.pem", renewed.chainPem());
    contexts.refresh();
    assertThat(nameShownBy(contexts)).isEqualTo("CN=old");

    Files.delete(folder.resolve("key.pem"));
    contexts.refresh();
    assertThat(nameShownBy(contexts)).isEqualTo("CN=old");

    write("key.pem", renewed.keyPem());
    contexts.refresh();
    assertThat(nameShownBy(contexts)).isEqualTo("CN=renewed");
  }

  private TlsContexts load() throws IOException {
    return new TlsContexts(
        new TlsFiles(folder.resolve("cert.pem"), folder.resolve("key.pem"), null, false));
  }

  private void write(String name, String pem) throws IOException {
    Path file = Files.writeString(folder.resolve(name), pem);
    // Two writes may fall within one tick of the file system's clock.
    Files.setLastModifiedTime(file, FileTime.from(Instant.EPOCH.plus(Duration.ofDays(++writes))));
  }

  private String nameShownBy(TlsContexts contexts) throws IOException {
    SslHandler client =
        SslContextBuilder.forClient()
            .sslProvider(SslProvider.JDK)
            .trustManager(root.chain())
            .endpointIdentificationAlgorithm(null)
            .build()
            .newHandler(UnpooledByteBufAllocator.DEFAULT);
    TrialHandshake.run(contexts.accepting(UnpooledByteBufAllocator.DEFAULT, Transport.TLS), client);
    return client.engine().getSession().getPeerPrincipal().getName();
  }
}
