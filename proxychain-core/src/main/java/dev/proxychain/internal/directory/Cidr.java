package dev.proxychain.internal.directory;

import dev.proxychain.internal.sip.IpLiterals;
import java.math.BigInteger;
import java.net.Inet4Address;
import java.net.InetAddress;

/**
 * An IP network. Addresses are compared as {@linkplain #positionOf positions} on one line, on which
 * all of IPv6 follows all of IPv4.
 *
 * @param text as the operator wrote it, with its prefix length
 */
public record Cidr(String text, BigInteger first, BigInteger last) {
  private static final int IPV6_BITS = 128;

  /** Reads {@code 192.0.2.7}, {@code 192.0.2.0/24} or {@code 2001:db8::/32}. */
  public static Cidr parse(String text) {
    String[] parts = text.split("/", 2);
    InetAddress address = IpLiterals.parse(parts[0]);
    if (address != null && (parts.length == 1 || parts[1].matches("\\d{1,3}"))) {
      int bits = address.getAddress().length * Byte.SIZE;
      int hostBits = parts.length == 1 ? 0 : bits - Integer.parseInt(parts[1]);
      if (hostBits >= 0) {
        BigInteger hosts = BigInteger.ONE.shiftLeft(hostBits).subtract(BigInteger.ONE);
        BigInteger position = positionOf(address);
        return new Cidr(
            parts[0] + "/" + (bits - hostBits), position.andNot(hosts), position.or(hosts));
      }
    }
    throw new IllegalArgumentException(
        "A source is an IP address, or a network such as 192.0.2.0/24");
  }

  public static BigInteger positionOf(InetAddress address) {
    var position = new BigInteger(1, address.getAddress());
    return address instanceof Inet4Address ? position : position.setBit(IPV6_BITS);
  }

  public boolean contains(InetAddress address) {
    BigInteger position = positionOf(address);
    return first.compareTo(position) <= 0 && position.compareTo(last) <= 0;
  }

  /** Returns whether it is a smaller network within the other. */
  boolean isPartOf(Cidr other) {
    int start = first.compareTo(other.first);
    int end = last.compareTo(other.last);
    return start >= 0 && end <= 0 && (start > 0 || end < 0);
  }

  @Override
  public String toString() {
    return text;
  }
}
