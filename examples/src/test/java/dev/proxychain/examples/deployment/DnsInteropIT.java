package dev.proxychain.examples.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.testing.Program;
import dev.proxychain.testing.Programs;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged proxy finds its upstreams in dnsmasq, on an isolated network. */
class DnsInteropIT {
  private static final String DNSMASQ =
      """
      dnsmasq --no-daemon --conf-file=/dev/null --no-resolv --no-hosts --local=/test/ --local-ttl=1
        --listen-address=127.0.0.1 --bind-interfaces --port=5353 --log-facility=-
        --host-record=host.test,127.0.0.1
        --naptr-record=pbx.test,10,10,s,SIP+D2U,,_sip._udp.farm.test
      """;

  private Programs network;

  private Program dnsmasq(int... ports) {
    var command = new StringBuilder(DNSMASQ);
    for (int n = 0; n < ports.length; n++) {
      command.append(" --srv-host=_sip._udp.farm.test,host.test,%d,%d,1".formatted(ports[n], n));
    }
    Program dnsmasq = network.start(command.toString());
    dnsmasq.await("started");
    return dnsmasq;
  }

  private Program proxy(int port, String options) {
    Program proxy =
        network.start(
            Programs.java(Path.of("target/proxychain-proxy.jar")),
            Programs.words(
                "run --auth none --domain example.com --warm-up 0 --listen udp://127.0.0.1:%d %s"
                    .formatted(port, options)));
    proxy.await("^ready ");
    return proxy;
  }

  /** Returns a PBX that refuses each request with this status, by which it can be told. */
  private Program pbx(int port, int status) {
    String name = port + ".cfg";
    network.write(
        name,
        """
        listen=udp:127.0.0.1:%d
        disable_tcp=yes
        auto_aliases=no
        loadmodule "sl.so"
        loadmodule "xlog.so"
        request_route { sl_send_reply("%d", "Here"); }
        event_route[core:worker-one-init] { xwarn("serving\\n"); }
        """
            .formatted(port, status));
    Program kamailio = network.start("kamailio -DD -E -n 1 -f " + name + " -Y . -w .");
    kamailio.await("serving$");
    return kamailio;
  }

  private String answerThrough(int port) {
    Program sipsak = network.start("sipsak -vv -H 127.0.0.1 -s sip:bob@127.0.0.1:" + port);
    return sipsak.await("^SIP/2.0 ([2-6]\\d\\d)").group(1);
  }

  @Test
  void requestsFollowTheSrvRecordsThroughFailuresOfServersAndOfDns(@TempDir Path folder) {
    try (Programs isolated = Programs.isolated(folder)) {
      network = isolated;
      Program first = pbx(5081, 481);
      pbx(5082, 482);
      pbx(5083, 483);
      Program dns = dnsmasq(5081, 5082);
      String options = "--dns-server 127.0.0.1:5353 --upstream sip:pbx.test ";
      // With no probes, this one must find the failure by the request's own silence.
      Program stateful = proxy(5060, options + "--probe-interval 3600 --failover-after 2");
      Program stateless = proxy(5070, options + "--stateless --probe-interval 1");
      stateful.await("DNS leads pbx.test to .*5081.*5082");
      stateless.await("DNS leads pbx.test to .*5081.*5082");
      assertThat(answerThrough(5060) + " " + answerThrough(5070)).isEqualTo("481 481");

      first.kill();
      stateless.await("The upstream at udp://127.0.0.1:5081 does not answer");
      assertThat(answerThrough(5060) + " " + answerThrough(5070)).isEqualTo("482 482");

      dns.kill();
      stateless.await("Cannot find pbx.test");
      assertThat(answerThrough(5070)).isEqualTo("482");

      dnsmasq(5083, 5082);
      stateful.await("DNS leads pbx.test to .*5083.*5082");
      stateless.await("DNS leads pbx.test to .*5083.*5082");
      assertThat(answerThrough(5060) + " " + answerThrough(5070)).isEqualTo("483 483");
    }
  }
}
