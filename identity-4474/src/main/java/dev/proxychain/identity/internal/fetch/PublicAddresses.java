package dev.proxychain.identity.internal.fetch;

import java.math.BigInteger;
import java.net.InetAddress;
import java.util.Arrays;
import java.util.List;

/** Tells the public Internet from the special-purpose address blocks (RFC 6890). */
final class PublicAddresses {
  /** The addresses whose first {@code bits} bits are those of {@code start}. */
  private record Block(BigInteger start, int bits) {
    static Block v4(int a, int b, int c, int bits) {
      return new Block(BigInteger.valueOf((long) a << 24 | b << 16 | c << 8), bits);
    }

    static Block v6(long firstTwoGroups, int bits) {
      return new Block(BigInteger.valueOf(firstTwoGroups).shiftLeft(96), bits);
    }

    boolean includes(byte[] address) {
      int hostBits = address.length * Byte.SIZE - bits;
      return new BigInteger(1, address).shiftRight(hostBits).equals(start.shiftRight(hostBits));
    }
  }

  private static final List<Block> SPECIAL_V4 =
      List.of(
          Block.v4(0, 0, 0, 8), // this host
          Block.v4(10, 0, 0, 8), // private
          Block.v4(100, 64, 0, 10), // carrier-grade NAT
          Block.v4(127, 0, 0, 8), // loopback
          Block.v4(169, 254, 0, 16), // link-local
          Block.v4(172, 16, 0, 12), // private
          Block.v4(192, 0, 0, 24), // protocol assignments
          Block.v4(192, 0, 2, 24), // documentation
          Block.v4(192, 88, 99, 24), // 6to4 relays
          Block.v4(192, 168, 0, 16), // private
          Block.v4(198, 18, 0, 15), // benchmarking
          Block.v4(198, 51, 100, 24), // documentation
          Block.v4(203, 0, 113, 24), // documentation
          Block.v4(224, 0, 0, 3)); // multicast, reserved and broadcast
  private static final Block GLOBAL_V6 = Block.v6(0x2000_0000L, 3);
  private static final Block NAT64 = Block.v6(0x0064_ff9bL, 96);
  private static final List<Block> SPECIAL_V6 =
      List.of(
          Block.v6(0x2001_0000L, 23), // protocol assignments, Teredo among them
          Block.v6(0x2001_0db8L, 32), // documentation
          Block.v6(0x2002_0000L, 16), // 6to4, which can wrap a private address
          Block.v6(0x3fff_0000L, 20)); // documentation

  private PublicAddresses() {}

  static boolean include(InetAddress address) {
    return include(address.getAddress());
  }

  private static boolean include(byte[] address) {
    if (address.length == 4) {
      return SPECIAL_V4.stream().noneMatch(block -> block.includes(address));
    }
    if (NAT64.includes(address)) {
      return include(Arrays.copyOfRange(address, 12, 16));
    }
    return GLOBAL_V6.includes(address)
        && SPECIAL_V6.stream().noneMatch(block -> block.includes(address));
  }
}
