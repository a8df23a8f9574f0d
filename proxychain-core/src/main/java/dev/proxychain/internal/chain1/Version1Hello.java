package dev.proxychain.internal.chain1;

import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.internal.sip.AuthHeaderWriter;
import dev.proxychain.internal.sip.MalformedException;

/** Asks for a version 1 challenge. Anyone can send one for any user. */
public record Version1Hello(String username, Bytes16 nap) {
  public static Version1Hello parse(AuthHeader header) throws MalformedException {
    return new Version1Hello(header.name("username"), header.bytes16("nap"));
  }

  public String encode() {
    return new AuthHeaderWriter(AuthHeader.PC)
        .quoted("username", username)
        .quoted("nap", nap)
        .toString();
  }
}
