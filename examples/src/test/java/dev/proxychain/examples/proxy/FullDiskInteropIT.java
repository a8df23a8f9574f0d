package dev.proxychain.examples.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.proxy.Lab;
import dev.proxychain.proxy.NatPhone;
import dev.proxychain.testing.Program;
import dev.proxychain.testing.Programs;
import dev.proxychain.testing.conformance.UdpPeer;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The proxy's bindings file on a disk that really is full. */
class FullDiskInteropIT {
  @RegisterExtension final Lab lab = new Lab();

  @Test
  void proxyStartsWarnsAndKeepsTheBindingsThatItHad(@TempDir Path folder) {
    Programs programs = lab.own(Programs.withSmallDisk(folder, 1));
    InetSocketAddress address = UdpPeer.freeAddress();
    List<String> java = Programs.java(Path.of("target/proxychain-proxy.jar"));
    List<String> run =
        Programs.words(
            "run --auth none --domain example.com --warm-up 0 --bindings disk/bindings --listen udp://127.0.0.1:"
                + address.getPort());
    Program first = programs.start(java, run);
    first.await("^ready ");
    NatPhone bob = new NatPhone(lab.peer(), address, "bob").registered();
    first.terminate().exits(0);
    programs.start("cp /dev/zero disk/ballast").exits(1);

    Program second = programs.start(java, run);
    second.await("^ready ");

    UdpPeer alice = lab.peer();
    alice.send(alice.request("INVITE", "alice").text(), address);
    bob.peer.take(message -> message.isRequest("INVITE"));
    bob.registered();
    assertThat(second.err()).contains("A restart would lose registrations", "No space left");
  }
}
