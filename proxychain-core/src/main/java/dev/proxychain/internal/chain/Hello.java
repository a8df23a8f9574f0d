package dev.proxychain.internal.chain;

import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.internal.bytes.Fields;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.internal.sip.AuthHeaderWriter;
import dev.proxychain.internal.sip.MalformedException;

/** Asks for a challenge. The knock shows that the sender already knows the account key. */
public record Hello(String username, String realm, Bytes16 nap, Bytes16 knock) {
  static final int VERSION = 2;

  public static Hello create(String username, String realm, Bytes16 helloKey, Bytes16 nap) {
    return new Hello(username, realm, nap, knockFor(helloKey, nap));
  }

  /** Reads a hello, or the hello with which every answer starts. */
  public static Hello parse(AuthHeader header) throws MalformedException {
    header.number("v", VERSION, VERSION);
    return new Hello(
        header.name("username"),
        header.name("realm"),
        header.bytes16("nap"),
        header.bytes16("knock"));
  }

  private static Bytes16 knockFor(Bytes16 helloKey, Bytes16 nap) {
    return Fields.of("pc2 knock").bytes(nap).mac(helloKey);
  }

  public boolean knockFits(Bytes16 helloKey) {
    return knock.equals(knockFor(helloKey, nap));
  }

  public String encode() {
    return write().toString();
  }

  AuthHeaderWriter write() {
    return new AuthHeaderWriter(AuthHeader.PC)
        .quoted("v", VERSION)
        .quoted("username", username)
        .quoted("realm", realm)
        .quoted("nap", nap)
        .quoted("knock", knock);
  }
}
