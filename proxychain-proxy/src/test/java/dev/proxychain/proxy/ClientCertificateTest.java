package dev.proxychain.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.proxy.transport.TlsFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Certificates that are asked for and not required. The build runs this on both TLS libraries. */
class ClientCertificateTest {
  private static final String TRUSTED = "sbc.example.org";

  @RegisterExtension final Lab lab = new Lab();
  private TestAuthority authority;

  @BeforeEach
  void startProxy(@TempDir Path folder) throws Exception {
    authority = new TestAuthority();
    TlsFiles files = authority.filesFor("sip.example.com", folder, false);
    // Some operators keep everything in one file, and some editors start it with a byte order mark.
    Files.writeString(
        files.authorities(),
        "\ufeff" + Files.readString(files.authorities()) + Files.readString(files.key()));
    lab.start(lab.settings().listen("tls://127.0.0.1:0").tls(files).trust(TRUSTED));
  }

  @ParameterizedTest
  @ValueSource(strings = {"TLSv1.2", "TLSv1.3"})
  void oneFromAnUnknownAuthorityCountsAsNone(String protocol) throws Exception {
    // That authority has the name of ours, so the JDK's client shows its certificate.
    getsOnNewAndResumedSessions(407, new TestAuthority().issue(TRUSTED), protocol);
  }

  @ParameterizedTest
  @ValueSource(strings = {"TLSv1.2", "TLSv1.3"})
  void oneFromOurAuthorityIsTrusted(String protocol) throws Exception {
    // Past authentication it learns that Carol is not registered.
    getsOnNewAndResumedSessions(480, authority.issue(TRUSTED), protocol);
    getsOnNewAndResumedSessions(480, authority.issueIndirectly(TRUSTED), protocol);
  }

  private void getsOnNewAndResumedSessions(
      int status, TestAuthority.Issued identity, String protocol) throws Exception {
    SSLContext context = authority.context(identity);
    SSLSession first = null;
    for (int n = 0; n < 2; n++) {
      var socket =
          (SSLSocket)
              context
                  .getSocketFactory()
                  .createSocket(lab.lastListener().getAddress(), lab.lastListener().getPort());
      lab.own(socket).setEnabledProtocols(new String[] {protocol});
      SSLSession session = socket.getSession();
      first = first == null ? session : first;
      NatPhone phone = lab.phone("bob", socket);

      assertThat(
              phone
                  .exchange(
                      phone.request("MESSAGE").replace("MESSAGE sip:bob", "MESSAGE sip:carol"))
                  .status())
          .isEqualTo(status);
      assertThat(session.getLocalCertificates()).contains(identity.certificate());
      assertThat(session.getCreationTime()).isEqualTo(first.getCreationTime());
      assertThat(phone.complete(phone.request("REGISTER")).status()).isEqualTo(200);
    }
  }
}
