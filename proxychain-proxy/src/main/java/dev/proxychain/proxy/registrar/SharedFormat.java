package dev.proxychain.proxy.registrar;

import dev.proxychain.client.internal.binary.Input;
import dev.proxychain.client.internal.binary.Output;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.proxy.locate.Member;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.IpAddresses;
import dev.proxychain.proxy.transport.Listeners;
import dev.proxychain.proxy.transport.Transport;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.List;

/** A binding as the other proxies of a cluster get it. */
final class SharedFormat {
  private static final int MAX_ITEMS = 4096;

  private SharedFormat() {}

  static void write(Output out, Binding binding) {
    Origin origin = binding.origin();
    boolean overUdp = !origin.removal() && binding.flow().transport() == Transport.UDP;
    out.flags(origin.removal(), overUdp).number(origin.atMillis());
    if (overUdp) {
      InetSocketAddress phone = binding.flow().remote();
      out.bytes(phone.getAddress().getAddress()).number(phone.getPort());
    }
    out.text(binding.contact())
        .list(binding.parameters(), Output::text)
        .list(binding.path(), Output::text)
        .text(binding.account())
        .i32(binding.epoch())
        .text(binding.callId())
        .number(binding.sequence())
        .number(binding.expiresAtMillis())
        .list(binding.aliases(), Output::text);
  }

  /**
   * Its flow leads straight to the phone if we could send there, and otherwise to the holder.
   *
   * @throws IllegalArgumentException if it is malformed
   */
  static Binding read(Input in, Member holder, Listeners listeners) {
    boolean[] flags = in.flags(2);
    var origin = new Origin(in.number(), holder, flags[0]);
    Flow flow = flags[1] ? flowTo(readAddress(in), holder, listeners) : holder.flow();
    return new Binding(
        readContact(in),
        readLines(in),
        flow,
        readLines(in),
        in.text(),
        in.i32(),
        in.text(),
        in.number(),
        in.number(),
        readLines(in),
        origin);
  }

  private static Flow flowTo(InetSocketAddress phone, Member holder, Listeners listeners) {
    return listeners.all().stream()
        .filter(listener -> listener.transport() == Transport.UDP)
        .filter(udp -> IpAddresses.sameFamily(udp.bound().getAddress(), phone.getAddress()))
        .findFirst()
        .map(udp -> new Flow(udp, phone))
        .orElse(holder.flow());
  }

  private static InetSocketAddress readAddress(Input in) {
    try {
      return new InetSocketAddress(InetAddress.getByAddress(in.bytes()), in.numberUpTo(0xffff));
    } catch (UnknownHostException e) {
      throw new IllegalArgumentException("an address has 4 or 16 bytes", e);
    }
  }

  private static String readContact(Input in) {
    String contact = readLine(in);
    try {
      SipUri.parse(contact);
      return contact;
    } catch (MalformedException e) {
      throw new IllegalArgumentException("a contact is no URI", e);
    }
  }

  private static List<String> readLines(Input in) {
    return List.copyOf(in.list(MAX_ITEMS, SharedFormat::readLine));
  }

  private static String readLine(Input in) {
    String text = in.text();
    Input.require(text.indexOf('\r') < 0 && text.indexOf('\n') < 0, "a text has a line break");
    return text;
  }
}
