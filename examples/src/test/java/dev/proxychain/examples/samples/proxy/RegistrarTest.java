package dev.proxychain.examples.samples.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.jainsip.testing.TestStack;
import dev.proxychain.testing.ManualClock;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.WireMessage;
import gov.nist.javax.sip.address.AddressFactoryImpl;
import gov.nist.javax.sip.message.SIPResponse;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RegistrarTest {
  private static final Peer SOURCE = Loopback.anyPort("udp");
  private static final String CONTACT = "<sip:bob@127.0.0.1:5070>";

  private final ManualClock clock = new ManualClock();
  private final Registrar registrar = new Registrar(Set.of("example.com", "127.0.0.1"), clock, 2);
  private int sequence;

  @Test
  void listsEveryBindingWithTheTimeThatItHasLeft() throws Exception {
    register("bob", "<sip:a@h>;expires=60");
    clock.advance(Duration.ofSeconds(10));

    assertThat(contacts(register("bob", "<sip:b@h>;expires=99999, <sip:c@h>\r\nExpires: 30")))
        .containsExactly("<sip:a@h>;expires=50", "<sip:b@h>;expires=3600", "<sip:c@h>;expires=30");
    assertThat(contactOf("sip:%62ob@EXAMPLE.com;user=ip")).isEqualTo("sip:c@h");
    assertThat(contactOf("sip:bob@127.0.0.1:5060")).isEqualTo("sip:c@h");
    assertThat(contactOf("sip:bob@example.net")).isNull();

    clock.advance(Duration.ofSeconds(50));
    assertThat(contacts(send(request("bob").replace("Contact: " + CONTACT + "\r\n", ""))))
        .containsExactly("<sip:b@h>;expires=3550");
  }

  @Test
  void removesOneBindingOrAll() throws Exception {
    register("bob", "<sip:a@h>, <sip:b@h>, <sip:c@h>");

    assertThat(contacts(register("bob", "<sip:c@h>;expires=0"))).hasSize(2);
    assertThat(register("bob", "*").getStatusCode()).isEqualTo(400);
    assertThat(contactOf("sip:bob@example.com")).isEqualTo("sip:b@h");
    assertThat(contacts(register("bob", "*\r\nExpires: 0"))).isEmpty();
    assertThat(contactOf("sip:bob@example.com")).isNull();
  }

  @Test
  void refusedRequestChangesNothing() throws Exception {
    register("bob", "<sip:a@h>");
    sequence--;

    assertThat(register("bob", "<sip:b@h>, <sip:a@h>").getStatusCode()).isEqualTo(500);
    assertThat(register("bob", "<sip:" + "b".repeat(1024) + "@h>").getStatusCode()).isEqualTo(400);
    assertThat(register("bob", "<sip:b@h>\r\nRequire: gruu").toString())
        .startsWith("SIP/2.0 420")
        .contains("Unsupported: gruu");
    assertThat(contactOf("sip:bob@example.com")).isEqualTo("sip:a@h");
  }

  @Test
  void oldestContactGivesWay() throws Exception {
    for (int i = 0; i < Registrar.MAX_CONTACTS; i++) {
      register("bob", "<sip:" + i + "@h>");
    }

    assertThat(contacts(register("bob", "<sip:new@h>")))
        .hasSize(Registrar.MAX_CONTACTS)
        .noneMatch(contact -> contact.startsWith("<sip:0@"));
  }

  @Test
  void fullTableTakesOnlyRefreshesUntilAnAddressExpires() throws Exception {
    register("ann", "<sip:a@h>;expires=60");
    register("bob", "<sip:b@h>");

    assertThat(register("cy", "<sip:c@h>").getStatusCode()).isEqualTo(503);
    assertThat(contacts(register("bob", "<sip:b@h>"))).hasSize(1);
    clock.advance(Duration.ofSeconds(60));
    assertThat(contacts(register("cy", "<sip:c@h>"))).hasSize(1);
  }

  private TextRequest request(String user) {
    return TextRequest.of("REGISTER", user, "call").replace("CSeq: 1", "CSeq: " + ++sequence);
  }

  private SIPResponse register(String user, String contacts) throws Exception {
    return send(request(user).replace(CONTACT.replace("bob", user), contacts));
  }

  private SIPResponse send(TextRequest request) throws Exception {
    return registrar.register(TestStack.parse(request.text()), SOURCE);
  }

  private String contactOf(String uri) throws Exception {
    Registrar.Binding binding = registrar.find(new AddressFactoryImpl().createURI(uri));
    return binding == null ? null : binding.contact().toString();
  }

  private static List<String> contacts(SIPResponse response) {
    assertThat(response.getStatusCode()).isEqualTo(200);
    return new WireMessage(response.toString(), SOURCE.address()).items("Contact");
  }
}
