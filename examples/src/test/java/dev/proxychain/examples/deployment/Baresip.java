package dev.proxychain.examples.deployment;

import dev.proxychain.testing.Program;
import dev.proxychain.testing.Programs;

/**
 * Debian's baresip, which answers by itself and prints every SIP message. It binds its media and
 * DNS sockets to every address, whatever its settings say, so run it only on an isolated network.
 */
final class Baresip {
  // No STUN, ICE or remote control is loaded. The audio goes round in a loop inside the process.
  private static final String CONFIG =
      """
      net_interface 127.0.0.1
      sip_listen 127.0.0.1:%d
      dns_server 127.0.0.1:53
      module_path /usr/lib/baresip/modules
      module stdio.so
      module g711.so
      module aubridge.so
      module_tmp account.so
      module_app menu.so
      audio_source aubridge,call
      audio_player aubridge,call
      audio_alert aubridge,bell
      """;
  private static final String ACCOUNT =
      "<sip:%s@%s>;auth_pass=%s;outbound=\"sip:127.0.0.1:%d;transport=%s\";answermode=auto%n";

  private Baresip() {}

  /** Starts it. The transport is udp, tcp or tls. */
  static Program start(Programs group, String user, String password, String transport) {
    int port = transport.equals("tls") ? 5061 : 5060;
    return start(
        group, user, 0, ACCOUNT.formatted(user, Installation.REALM, password, port, transport));
  }

  /** Starts it with the lines of an accounts file. It dials from the first. */
  static Program start(Programs group, String folder, int ownPort, String accounts) {
    group.write(folder + "/config", CONFIG.formatted(ownPort));
    group.write(folder + "/accounts", accounts);
    return group.start("baresip -4 -s -t 300 -f " + folder);
  }

  static Program registered(Programs group, String user, String transport) {
    Program phone = start(group, user, Installation.passwordOf(user), transport);
    phone.await("(?i)\\{0/" + transport + "/v4} 200 OK .*\\[\\d+ bindings?]");
    return phone;
  }

  /** Waits until it has sent or received this response to this method. */
  static void awaitResponse(Program phone, int status, String method) {
    phone.await("^SIP/2.0 " + status + " .*\\r\\n(.+\\r\\n)*?CSeq: \\d+ " + method);
  }
}
