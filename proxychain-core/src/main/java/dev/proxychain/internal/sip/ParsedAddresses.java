package dev.proxychain.internal.sip;

/** A request that parses From and To once, however many steps read them. */
public interface ParsedAddresses {
  NameAddress from() throws MalformedException;

  NameAddress to() throws MalformedException;
}
