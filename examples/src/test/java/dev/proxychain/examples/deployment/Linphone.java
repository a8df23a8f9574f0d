package dev.proxychain.examples.deployment;

import dev.proxychain.testing.Program;
import dev.proxychain.testing.Programs;
import java.util.List;

/** Debian's linphonec. It binds to every address, so run it only on an isolated network. */
final class Linphone {
  // No STUN or ICE, and every port is a free one.
  private static final String CONFIG =
      """
      [sip]
      sip_port=-1
      sip_tcp_port=-1
      sip_tls_port=-1
      use_ipv6=0
      verify_server_certs=0
      verify_server_cn=0
      default_proxy=0
      [net]
      auto_net_state_mon=0
      [rtp]
      audio_rtp_port=-1
      [proxy_0]
      reg_proxy=<sip:127.0.0.1:%4$d;transport=%5$s>
      reg_route=<sip:127.0.0.1:%4$d;transport=%5$s;lr>
      reg_identity=sip:%1$s@%2$s
      reg_sendregister=1
      publish=0
      [auth_info_0]
      username=%1$s
      realm=%2$s
      passwd=%3$s
      """;

  private Linphone() {}

  /** Starts it, and waits until it has registered. The transport is udp, tcp or tls. */
  static Program registered(Programs group, String user, String transport) {
    String home = user + "-" + transport;
    int port = transport.equals("tls") ? 5061 : 5060;
    group.write(
        home + "/rc",
        CONFIG.formatted(user, Installation.REALM, Installation.passwordOf(user), port, transport));
    // It does not make the folder of its databases.
    group.write(home + "/.local/share/linphone/empty", "");
    Program phone =
        group.start(
            List.of("env", "HOME=" + group.file(home), "stdbuf", "-oL"),
            Programs.words("linphonec -d 6 -c " + home + "/rc"));
    phone.type("soundcard use files");
    phone.await("to \\[LinphoneRegistrationOk]");
    return phone;
  }

  /** Waits for its call with this number to ring, and answers it. */
  static void answer(Program phone, int call, String caller) {
    awaitCall(phone, call, caller);
    phone.type("answer " + call);
    awaitMedia(phone, call);
  }

  static void awaitCall(Program phone, int call, String caller) {
    phone.await("Receiving new incoming call from .*sip:" + caller + "@.*, assigned id " + call);
  }

  static void awaitMedia(Program phone, int call) {
    phone.await("Media streams established with .* for call " + call);
  }

  static void awaitEnd(Program phone, int call) {
    phone.await("Call " + call + " with .* ended");
  }
}
