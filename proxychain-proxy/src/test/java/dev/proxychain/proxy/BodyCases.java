package dev.proxychain.proxy;

import dev.proxychain.proxy.transport.Endpoint;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.provider.Arguments;

/** A call with a body each way, for each transport and both ways of forwarding. */
abstract class BodyCases {
  private static final List<String> TRANSPORTS = List.of("udp", "tcp", "tls", "ws", "wss");

  @RegisterExtension final Lab lab = new Lab();
  @TempDir Path folder;
  private final TestAuthority authority = new TestAuthority();
  private SipProxy proxy;

  BodyCases() throws Exception {}

  static Stream<Arguments> paths() {
    return TRANSPORTS.stream()
        .flatMap(name -> Stream.of(Arguments.of(name, false), Arguments.of(name, true)));
  }

  void start(boolean stateless) throws Exception {
    ProxyBuilder settings =
        SipProxy.builder()
            .withoutAuthentication("example.com")
            .stateless(stateless)
            .threads(1)
            .tls(authority.filesFor("localhost", folder, false));
    TRANSPORTS.forEach(name -> settings.listen(name + "://127.0.0.1:0"));
    proxy = lab.start(settings);
  }

  RawPhone.Received call(String transport, RawPhone.Body offer, RawPhone.Body answer)
      throws Exception {
    Endpoint listener = proxy.endpoints().get(TRANSPORTS.indexOf(transport));
    RawPhone alice = lab.own(new RawPhone("alice", listener, authority.context()));
    return alice.call(lab.own(new RawPhone("bob", listener, authority.context())), offer, answer);
  }
}
