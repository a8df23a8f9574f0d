package dev.proxychain.jainsip;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.Account;
import dev.proxychain.AccountStore;
import dev.proxychain.AddressPolicy;
import dev.proxychain.Authenticator;
import dev.proxychain.CredentialSource;
import dev.proxychain.jainsip.testing.AcceptingServer;
import dev.proxychain.jainsip.testing.TestStack;
import dev.proxychain.testing.Program;
import dev.proxychain.testing.Programs;
import dev.proxychain.testing.conformance.UdpPeer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** SIPp logs in with the right password and an address that is not its account's. */
class ForeignAddressesInteropIT {
  private static final String REQUEST =
      """
      <send retrans="500"><![CDATA[
        %1$s %2$s SIP/2.0
        Via: SIP/2.0/UDP [local_ip]:[local_port];rport;branch=[branch]
        From: <%3$s>;tag=[pid]
        To: <%3$s>
        Call-ID: [call_id]
        CSeq: %4$d %1$s
        Max-Forwards: 70
        Contact: <sip:device@[local_ip]:[local_port]>
        %5$s
        Content-Length: 0
      ]]></send>
      """;

  /** A request, and the account that sends it. */
  private record Login(String method, String target, String address, String name, String realm) {}

  @TempDir Path folder;

  @Test
  void aGb28181CameraRegistersFromItsOwnIpAddress() throws Exception {
    String id = "34020000001320000001";
    assertNeeds(
        AddressPolicy.ownNameAtAnyHost(),
        new Login(
            "REGISTER",
            "sip:34020000002000000001@3402000000",
            "sip:" + id + "@192.168.80.2:5061",
            id,
            "3402000000"));
  }

  @Test
  void aCallerLogsInUnderAnotherNameAsInNistsExample() throws Exception {
    assertNeeds(
        AddressPolicy.anyCallerId(),
        new Login("MESSAGE", "sip:LittleGuy@there.com", "sip:BigGuy@here.com", "auth", "nist.gov"));
  }

  private void assertNeeds(AddressPolicy policy, Login login) throws Exception {
    assertThat(admitted(AddressPolicy.strict(), login, 403)).isEmpty();
    assertThat(admitted(policy, login, 200)).containsOnly(login.name() + "@" + login.realm());
  }

  private List<String> admitted(AddressPolicy policy, Login login, int status) throws Exception {
    AccountStore users = name -> completedFuture(Optional.of(Account.withPassword("pass")));
    Authenticator authenticator =
        Authenticator.builder()
            .credentials(CredentialSource.inProcess(login.realm(), users))
            .role(Authenticator.Role.ENDPOINT)
            .addressPolicy(policy)
            .build();
    var application = new AcceptingServer();
    try (var server = new TestStack("udp", Map.of());
        var programs = new Programs(folder)) {
      var guard = ServerGuard.builder(authenticator).stateless().build();
      server.provider.addSipListener(guard.protect(server.stack, application));
      sipp(programs, server, login, status).done();
    }
    return application.users;
  }

  /** Starts SIPp. Its signalling, control and media sockets are all on loopback. */
  private static Program sipp(Programs programs, TestStack server, Login login, int status) {
    programs.write(
        "login.xml",
        "<?xml version=\"1.0\"?>\n<scenario name=\"login\">\n"
            + REQUEST.formatted(login.method(), login.target(), login.address(), 1, "Expires: 3600")
            + "<recv response=\"401\" auth=\"true\"/>\n"
            + REQUEST.formatted(
                login.method(), login.target(), login.address(), 2, "[authentication]")
            + "<recv response=\"%d\"/>\n</scenario>\n".formatted(status));
    return programs.start(
        ("sipp 127.0.0.1:%d -i 127.0.0.1 -bind_local -p %d -ci 127.0.0.1 -mi 127.0.0.1 -nostdin"
                + " -au %s -ap pass -auth_uri %s -m 1 -timeout 60s -timeout_error -sf login.xml")
            .formatted(
                server.address.getPort(),
                UdpPeer.freeAddress().getPort(),
                login.name(),
                login.target().substring("sip:".length())));
  }
}
