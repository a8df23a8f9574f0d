package dev.proxychain;

/**
 * The address that a request speaks for: its From, or in a REGISTER its To. An {@link
 * AddressPolicy} and a {@link RealmChooser} are given one. The sender wrote it, so it proves
 * nothing.
 *
 * @param uri as it was written, without the display name
 * @param user unescaped, and empty if there is none; for {@code tel}, the number without separators
 * @param host in lower case and without the port; empty if the scheme is not SIP
 */
public record SipAddress(String uri, String user, String host) {}
