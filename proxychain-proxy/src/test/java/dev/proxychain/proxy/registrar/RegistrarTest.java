package dev.proxychain.proxy.registrar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxychain.Header;
import dev.proxychain.identity.internal.assertion.SipDate;
import dev.proxychain.internal.directory.Realms;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.Realm;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.proxy.locate.Owner;
import dev.proxychain.proxy.locate.Owners;
import dev.proxychain.proxy.locate.Peers;
import dev.proxychain.proxy.locate.Target;
import dev.proxychain.proxy.locate.TrustList;
import dev.proxychain.proxy.message.SipMessage;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.routing.ProxyConfig;
import dev.proxychain.proxy.routing.RoutingDecision;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Listener;
import dev.proxychain.proxy.transport.Listeners;
import dev.proxychain.proxy.transport.Sender;
import dev.proxychain.proxy.transport.Transport;
import dev.proxychain.testing.ManualClock;
import dev.proxychain.testing.TextRequest;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RegistrarTest {
  private static final SipUri BOB = new SipUri("sip", "bob", "example.com", 0, "");
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final Listener LISTENER =
      Listener.at(Transport.UDP, new InetSocketAddress(LOOPBACK, 5060));
  private static final Listeners LISTENERS = new Listeners(List.of(LISTENER));
  private static final Flow FLOW = new Flow(LISTENER, new InetSocketAddress(LOOPBACK, 40_000));

  @TempDir Path folder;
  private final ManualClock clock = new ManualClock();
  private Bindings bindings;
  private Registrar registrar;
  private BindingAudit audit;
  private Locations locations;
  private boolean trusted;

  @BeforeEach
  void start() throws IOException {
    bindings = new Bindings(12, clock);
    bindings.keepIn(file(), LISTENERS);
    var peers = new Peers(List.of(), Map.of(), new TrustList(List.of()));
    var site =
        new ProxyConfig(
            Realms.only("example.com", List.of("sip.example.com")), LISTENERS, peers, false);
    var owners = new Owners(null, site.realms());
    locations = new Locations(site, bindings, flow -> true);
    audit = new BindingAudit(site, bindings, owners);
    registrar = new Registrar(site, bindings, owners, (flow, time) -> {});
  }

  @AfterEach
  void stop() throws IOException {
    bindings.close();
  }

  private Path file() {
    return folder.resolve("bindings");
  }

  private static TextRequest register(String... contacts) {
    TextRequest request =
        TextRequest.of("REGISTER", "bob", "id")
            .replace("Contact: <sip:bob@127.0.0.1:5070>\r\n", "");
    return contacts.length == 0 ? request : request.with("Contact", String.join(", ", contacts));
  }

  private RoutingDecision.Reply send(TextRequest request) throws MalformedException {
    var decision = new RoutingDecision.Register(new Owner("bob", 7), trusted, List.of());
    return registrar
        .register(
            (SipRequest) SipMessage.parse(request.bytes()), Sender.of(FLOW, Set.of()), decision)
        .join();
  }

  private List<String> contactsAfter(TextRequest request) throws MalformedException {
    RoutingDecision.Reply reply = send(request);
    assertThat(reply.status()).isEqualTo(200);
    assertThat(reply.headers()).contains(new Header("Date", SipDate.format(clock.millis() / 1000)));
    return reply.headers().stream()
        .filter(header -> !header.name().equals("Date"))
        .map(Header::value)
        .toList();
  }

  private List<Target> found() {
    return locations.find(BOB, new Realm("example.com", List.of()));
  }

  private List<String> targets() {
    return found().stream().map(Target::requestUri).toList();
  }

  @Test
  void eachContactExpiresByItsOwnTerms() throws Exception {
    send(
        register("<sip:a@h>;expires=10", "<sip:b@h>", "<sip:c@h>;expires=99999999999")
            .with("Expires", "20"));
    clock.advance(Duration.ofSeconds(10));

    assertThat(contactsAfter(register()))
        .containsExactlyInAnyOrder("<sip:b@h>;expires=10", "<sip:c@h>;expires=7190");
    clock.advance(Duration.ofSeconds(10));
    assertThat(targets()).containsExactly("sip:c@h");
  }

  @Test
  void sameDeviceIsRefreshedUnderAnySpelling() throws Exception {
    send(register("<sip:a@HOST;x=1;y=2>", "<sip:b@old>;+sip.instance=\"<urn:1>\""));
    send(
        register("<sip:%61@host;y=2;X=1>", "<sip:b@new>;+sip.instance=\"<urn:1>\";q=0.5")
            .replace("To: <sip:bob@", "To: <sip:%62ob@sip."));

    assertThat(targets()).containsExactly("sip:%61@host;y=2;X=1", "sip:b@new");
  }

  @ParameterizedTest
  @CsvSource({
    "sip:%61lice@atlanta.com;transport=TCP, sip:alice@AtLanTa.CoM;Transport=tcp, 1",
    "sip:carol@chicago.com, sip:carol@chicago.com;newparam=5, 1",
    "sip:a@h?subject=x%20y&priority=urgent, sip:a@h?priority=urgent&subject=x%20y, 1",
    "sip:ALICE@h, sip:alice@h, 2",
    "sip:a:one@h, sip:a:two@h, 2",
    "sip:a%3bb@h, sip:a;b@h, 2",
    "sip:a@h, sips:a@h, 2",
    "sip:a@h, sip:a@h:5060, 2",
    "sip:a@h, sip:a@h;transport=udp, 2",
    "sip:a@h, sip:a@h;maddr=192.0.2.1, 2",
    "sip:a@h, sip:a@h;user=ip, 2",
    "sip:a@h, sip:a@h?Subject=next, 2",
    "sip:a@h;security=on, sip:a@h;security=off, 2"
  })
  void contactsAreComparedAsUris(String one, String other, int bindings) throws Exception {
    send(register("<" + one + ">"));

    assertThat(contactsAfter(register("<" + other + ">"))).hasSize(bindings);
  }

  @Test
  void twoDevicesWithOnePrivateContactBothStay() throws Exception {
    send(register("<sip:bob@192.168.1.2>;+sip.instance=\"<urn:1>\""));
    send(register("<sip:bob@192.168.1.2>;+sip.instance=\"<urn:2>\""));
    assertThat(found()).hasSize(2);

    assertThat(contactsAfter(register("<sip:bob@192.168.1.2>;+sip.instance=\"<URN:2>\";expires=0")))
        .singleElement()
        .asString()
        .contains("urn:1");
  }

  @Test
  void malformedExpiresCountsAsAnHour() throws Exception {
    assertThat(
            contactsAfter(
                register("<sip:a@h>;expires=soon", "<sip:b@h>")
                    .with("Expires", "Thu, 01 Dec 2044 16:00:00 GMT")))
        .containsExactlyInAnyOrder("<sip:a@h>;expires=3600", "<sip:b@h>;expires=3600");
  }

  @Test
  void outboundNeedsAFirstHopThatKeepsTheFlow() throws Exception {
    String flow = "<sip:a@h>;+sip.instance=\"<urn:1>\";reg-id=";
    TextRequest direct = register(flow + 1).with("Supported", "path, outbound");
    TextRequest relayed = direct.with("Via", "SIP/2.0/UDP 192.0.2.9;branch=z9hG4bKphone");
    var required = new Header("Require", "outbound");
    trusted = true;

    assertThat(send(direct.with("Require", "outbound")).headers()).contains(required);
    assertThat(send(relayed.with("Path", "<sip:edge;lr;ob>")).headers()).contains(required);
    assertThat(send(relayed.with("Path", "<sip:edge;lr>")).status()).isEqualTo(439);
    assertThat(send(register(flow + 1)).headers()).doesNotContain(required);
    assertThat(send(direct.replace(";+sip.instance=\"<urn:1>\"", "")).headers())
        .doesNotContain(required);
    assertThatThrownBy(() -> send(register(flow + 1, flow + 2)))
        .isInstanceOf(MalformedException.class);
  }

  @Test
  void wildcardRemovesEverythingButOnlyInItsProperForm() throws Exception {
    send(register("<sip:a@h>", "<sip:b@h>"));

    assertThatThrownBy(() -> send(register("*"))).isInstanceOf(MalformedException.class);
    assertThatThrownBy(() -> send(register("*", "<sip:a@h>").with("Expires", "0")))
        .isInstanceOf(MalformedException.class);
    assertThat(contactsAfter(register("<sip:a@h>;expires=0"))).hasSize(1);
    assertThat(contactsAfter(register("*").with("Expires", "0"))).isEmpty();
    assertThat(bindings.count()).isZero();
  }

  @Test
  void lateRequestAndUnknownExtensionChangeNothing() throws Exception {
    send(register("<sip:a@h>").replace("CSeq: 1", "CSeq: 2"));

    assertThat(send(register("<sip:b@h>", "<sip:a@h>;expires=0")).status()).isEqualTo(500);
    assertThat(send(register("<sip:b@h>").with("Require", "path, gruu")))
        .isEqualTo(RoutingDecision.Reply.badExtension(List.of("gruu")));
    assertThat(targets()).containsExactly("sip:a@h");
  }

  @Test
  void pathCountsOnlyFromATrustedPeer() throws Exception {
    TextRequest viaEdge = register("<sip:a@h>").with("Path", "<sip:edge;lr>");
    send(viaEdge);
    assertThat(found().get(0).routes()).isEmpty();

    trusted = true;
    send(viaEdge);
    assertThat(found().get(0).routes()).containsExactly("<sip:edge;lr>");
  }

  @Test
  void oldestContactGivesWayAndAFullTableRefusesUntilItIsSwept() throws Exception {
    for (int n = 0; n <= Registrar.MAX_CONTACTS; n++) {
      send(register("<sip:" + n + "@h>;expires=60"));
    }
    assertThat(targets()).hasSize(Registrar.MAX_CONTACTS).doesNotContain("sip:0@h");
    TextRequest carol = register("<sip:a@h>", "<sip:b@h>", "<sip:c@h>").replace("bob", "carol");
    assertThat(send(carol).status()).isEqualTo(503);
    assertThat(send(register("<sip:5@h>;expires=120")).status()).isEqualTo(200);

    clock.advance(Duration.ofMinutes(1));
    List<Flow> pinged = new ArrayList<>();
    var keepAlives = new KeepAlives(bindings, audit, (flow, bytes) -> pinged.add(flow));
    IntStream.range(0, KeepAlives.SLICES).forEach(slice -> keepAlives.visitNextSlice());

    assertThat(pinged).containsExactly(FLOW);
    assertThat(send(carol).status()).isEqualTo(200);
  }

  @Test
  void restartKeepsWhatWasAnsweredEvenIfTheFileEndsInHalfARecord() throws Exception {
    send(register("<sip:a@h>;q=0.1", "<sip:b@h>", "<sip:c@h>;expires=5"));
    send(register("<sip:b@h>;expires=0"));
    // Copied while the proxy runs, as a crash would leave it.
    byte[] answered = Files.readAllBytes(file());
    send(register("<sip:d@h>"));
    stop();
    Files.write(file(), Arrays.copyOf(Files.readAllBytes(file()), answered.length + 20));
    clock.advance(Duration.ofSeconds(5));

    start();

    assertThat(contactsAfter(register())).containsExactly("<sip:a@h>;q=0.1;expires=3595");
    assertThat(found().get(0).flow()).isEqualTo(FLOW);
  }

  @Test
  void devicesThatRegisterOneAddressAtOnceAllStayAlsoInTheFile() throws Exception {
    int devices = 4;
    ExecutorService threads = Executors.newFixedThreadPool(devices);
    try {
      for (int round = 0; round < 300; round++) {
        send(register("*").with("Expires", "0"));
        var together = new CyclicBarrier(devices);
        List<Callable<?>> phones = new ArrayList<>();
        for (int n = 0; n < devices; n++) {
          TextRequest request = register("<sip:" + n + "@h>");
          phones.add(() -> together.await() + send(request).status());
        }
        for (Future<?> done : phones.stream().map(threads::submit).toList()) {
          done.get();
        }
        assertThat(targets()).hasSize(devices);
      }
    } finally {
      threads.shutdownNow();
    }
    stop();
    start();

    assertThat(targets()).hasSize(devices);
  }

  @Test
  void readsVersion1() throws Exception {
    stop();
    try (InputStream fixture = getClass().getResourceAsStream("/formats/bob-1.bindings")) {
      Files.write(file(), fixture.readAllBytes());
    }

    start();

    assertThat(contactsAfter(register())).containsExactly("<sip:a@h>;expires=60");
    assertThat(found().get(0).flow()).isEqualTo(FLOW);
  }

  @Test
  void fileIsRewrittenBeforeItGrowsWithoutBound() throws Exception {
    TextRequest refresh = register("<sip:a@h>");
    for (int n = 0; n < 10_010; n++) {
      send(refresh);
    }
    assertThat(Files.size(file())).isLessThan(2000);
  }

  @Test
  void fileIsNotRewrittenWhileMostOfItIsCurrent() throws Exception {
    Object first = Files.readAttributes(file(), BasicFileAttributes.class).fileKey();
    send(register("<sip:a@h>"));
    List<Binding> contacts = bindings.of(bindings.addresses().next());
    for (int n = 0; n < 11_000; n++) {
      bindings.replace("user" + n % 10_500, contacts).join();
    }
    assertThat(Files.readAttributes(file(), BasicFileAttributes.class).fileKey()).isEqualTo(first);
  }

  @Test
  void fileThatIsInUseOrForeignOrNewerIsRefusedAndLeftAlone() throws IOException {
    Path foreign = Files.writeString(folder.resolve("notes"), "some notes");
    byte[] header = BindingFormat.header();
    header[header.length - 1] = 2;
    Path newer = Files.write(folder.resolve("newer"), header);

    Map.of(file(), "in use", foreign, "something else", newer, "version 2")
        .forEach(
            (file, reason) ->
                assertThatThrownBy(
                        () -> {
                          try (var other = new Bindings(1, clock)) {
                            other.keepIn(file, LISTENERS);
                          }
                        })
                    .hasMessageContaining(reason));
    assertThat(foreign).hasContent("some notes");
  }

  @Test
  void aSmallHeapHoldsOverAHundredThousandPhonesAndThenRefuses() throws IOException {
    try (var table = new Bindings(Bindings.DEFAULT_CAPACITY, clock)) {
      for (int n = 0; n <= Bindings.DEFAULT_CAPACITY; n++) {
        String user = "+1555" + n;
        var flow = new Flow(LISTENER, new InetSocketAddress(LOOPBACK, n % 65_536));
        String contact = "sip:" + user + "@192.0.2.1:5060";
        List<Binding> one =
            List.of(
                new Binding(
                    contact,
                    List.of(),
                    flow,
                    List.of(),
                    user,
                    1,
                    new UUID(n, n).toString(),
                    1,
                    Long.MAX_VALUE,
                    List.of()));
        String address = "sip:" + user + "@example.com";
        if (!table.hasRoom(address, one)) {
          break;
        }
        table.replace(address, one).join();
      }

      assertThat(table.count()).isBetween(100_000, Bindings.DEFAULT_CAPACITY);
    }
  }
}
