package dev.proxychain.identity.internal.fetch;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The resolver and the connector are both fakes: nothing here opens a socket or asks the DNS. */
class AddressGuardTest {
  private static final String OK = "HTTP/1.1 200 OK\r\n\r\ncertificate";
  private static final String PUBLIC = "11.0.0.1";

  private final Queue<List<InetAddress>> answers = new ArrayDeque<>();
  private final List<InetAddress> connections = new ArrayList<>();
  private Predicate<InetAddress> alsoAllowed = address -> false;
  private InetAddress divertedTo;
  private String response = OK;
  private String url = "http://certs.invalid/a";
  private HttpGet.Limits limits = new HttpGet.Limits(true, 100, 2, false);

  private static InetAddress literal(String address) throws UnknownHostException {
    return InetAddress.getByName(address.contains(":") ? "[" + address + "]" : address);
  }

  private byte[] fetch() throws IOException {
    var dialer =
        new GuardedDialer(
            host -> answers.remove(),
            (address, timeout) -> {
              connections.add(address.getAddress());
              return new FakeSocket(
                  divertedTo != null ? divertedTo : address.getAddress(), response);
            },
            alsoAllowed);
    return new HttpGet(dialer, null)
        .fetch(URI.create(url), limits, new Deadline(Duration.ofMinutes(1)))
        .content();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0.0.0.0",
        "0.1.2.3",
        "10.255.255.255",
        "100.64.0.1",
        "100.127.255.255",
        "127.0.0.1",
        "127.9.9.9",
        "169.254.1.1",
        "172.16.0.1",
        "172.31.255.255",
        "192.0.0.8",
        "192.168.1.1",
        "198.19.0.1",
        "203.0.113.1",
        "224.0.0.1",
        "255.255.255.255",
        "::",
        "::1",
        "::10.0.0.1",
        "::ffff:10.0.0.1",
        "64:ff9b::10.0.0.1",
        "64:ff9b:1::1",
        "2001::1",
        "2001:db8::1",
        "2002:a00:1::1",
        "fc00::1",
        "fd12::1",
        "fe80::1",
        "fec0::1",
        "ff02::1"
      })
  void neverConnectsToASpecialAddress(String address) throws IOException {
    answers.add(List.of(literal(address)));
    assertThatThrownBy(this::fetch).hasMessageContaining("no public address");
    assertThat(connections).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {PUBLIC, "100.128.0.0", "172.32.0.0", "223.0.0.1", "2600::1", "64:ff9b::11.0.0.1"})
  void connectsToThePublicAddressAmongOthers(String address) throws IOException {
    answers.add(List.of(literal("10.0.0.1"), literal(address)));
    assertThat(fetch()).asString(US_ASCII).isEqualTo("certificate");
    assertThat(connections).containsExactly(literal(address));
  }

  @Test
  void aRedirectToANameThatHasTurnedPrivateIsRefused() throws IOException {
    response = "HTTP/1.1 302 Found\r\nLocation: /b\r\n\r\n";
    answers.add(List.of(literal(PUBLIC)));
    answers.add(List.of(literal("192.168.0.1")));
    assertThatThrownBy(this::fetch).hasMessageContaining("no public address");
    assertThat(connections).containsExactly(literal(PUBLIC));
  }

  @Test
  void theAddressReallyConnectedToIsChecked() throws IOException {
    answers.add(List.of(literal(PUBLIC)));
    divertedTo = literal("10.0.0.1");
    assertThatThrownBy(this::fetch).hasMessageContaining("no public address");
  }

  @Test
  void shakensPortsBindAllButTheAddressesThatTheOperatorAllows() throws IOException {
    limits = new HttpGet.Limits(true, 100, 0, true);
    alsoAllowed = literal("10.0.0.2")::equals;
    url = "http://certs.invalid:8080/a";
    answers.add(List.of(literal(PUBLIC)));
    assertThatThrownBy(this::fetch).hasMessageContaining("port 443 or 8443");
    assertThat(connections).isEmpty();
    answers.add(List.of(literal("10.0.0.2")));
    assertThat(fetch()).isNotEmpty();
    url = "http://certs.invalid:8443/a";
    answers.add(List.of(literal(PUBLIC)));
    assertThat(fetch()).isNotEmpty();
  }

  @Test
  void anOptInAllowsOnlyWhatItNames() throws IOException {
    alsoAllowed = literal("10.0.0.2")::equals;
    answers.add(List.of(literal("10.0.0.1"), literal("10.0.0.2")));
    assertThat(fetch()).isNotEmpty();
    assertThat(connections).containsExactly(literal("10.0.0.2"));
  }
}
