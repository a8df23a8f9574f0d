package dev.proxychain.proxy.transport;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** Answers the Binding requests (RFC 5389) that keep a UDP flow alive (RFC 5626 section 8). */
final class Stun {
  private static final char BINDING_REQUEST = 0x0001;
  private static final char BINDING_SUCCESS = 0x0101;
  private static final char BINDING_ERROR = 0x0111;
  private static final int MAGIC_COOKIE = 0x2112a442;
  private static final int COOKIE_AT = 4;
  private static final int HEADER_BYTES = 20;

  private static final char ERROR_CODE = 0x0009;
  private static final char UNKNOWN_ATTRIBUTES = 0x000a;
  private static final char XOR_MAPPED_ADDRESS = 0x0020;
  private static final char FIRST_OPTIONAL = 0x8000;
  private static final char FINGERPRINT = 0x8028;
  private static final int FINGERPRINT_MASK = 0x5354554e;
  private static final int FINGERPRINT_BYTES = 8;

  // The mandatory attributes of RFC 5389 section 18.2. A keep-alive needs none of them.
  private static final Set<Integer> KNOWN = Set.of(0x01, 0x06, 0x08, 0x09, 0x0a, 0x14, 0x15, 0x20);

  private static final int MAX_UNKNOWN_LISTED = 16;
  private static final int MAX_RESPONSE_BYTES = 128;
  private static final byte[] ERROR_420 = "\0\0\4\24Unknown Attribute".getBytes(US_ASCII);

  private Stun() {}

  /** Returns null unless the buffer, up to its limit, is a sound Binding request. */
  static byte @Nullable [] responseTo(ByteBuffer request, InetSocketAddress source) {
    int length = request.limit();
    if (length < HEADER_BYTES
        || request.getChar(0) != BINDING_REQUEST
        || request.getChar(2) != length - HEADER_BYTES
        || request.getInt(COOKIE_AT) != MAGIC_COOKIE
        || length % 4 != 0) {
      return null;
    }
    Set<Character> unknown = new LinkedHashSet<>();
    boolean fingerprinted = false;
    for (int at = HEADER_BYTES; at < length; ) {
      char type = request.getChar(at);
      int size = request.getChar(at + 2);
      int next = at + 4 + padded(size);
      fingerprinted = type == FINGERPRINT;
      if (next > length
          || (fingerprinted
              && (size != 4
                  || next != length
                  || request.getInt(at + 4) != fingerprint(request, at)))) {
        return null;
      }
      if (type < FIRST_OPTIONAL
          && !KNOWN.contains((int) type)
          && unknown.size() < MAX_UNKNOWN_LISTED) {
        unknown.add(type);
      }
      at = next;
    }
    ByteBuffer response =
        ByteBuffer.allocate(MAX_RESPONSE_BYTES).put(request.slice(0, HEADER_BYTES));
    if (unknown.isEmpty()) {
      response.putChar(0, BINDING_SUCCESS);
      put(XOR_MAPPED_ADDRESS, masked(source, request), response);
    } else {
      ByteBuffer types = ByteBuffer.allocate(Character.BYTES * unknown.size());
      unknown.forEach(types::putChar);
      response.putChar(0, BINDING_ERROR);
      put(ERROR_CODE, ERROR_420, response);
      put(UNKNOWN_ATTRIBUTES, types.array(), response);
    }
    return finish(response, fingerprinted);
  }

  private static byte[] masked(InetSocketAddress source, ByteBuffer request) {
    byte[] address = source.getAddress().getAddress();
    // The transaction ID follows the cookie, and masks the rest of an IPv6 address.
    for (int n = 0; n < address.length; n++) {
      address[n] ^= request.get(COOKIE_AT + n);
    }
    return ByteBuffer.allocate(4 + address.length)
        .putChar((char) (address.length == 4 ? 1 : 2))
        .putChar((char) (source.getPort() ^ (MAGIC_COOKIE >>> 16)))
        .put(address)
        .array();
  }

  private static void put(char type, byte[] value, ByteBuffer message) {
    message.putChar(type).putChar((char) value.length);
    message.put(Arrays.copyOf(value, padded(value.length)));
  }

  private static byte[] finish(ByteBuffer response, boolean fingerprinted) {
    int end = response.position();
    response.putChar(2, (char) (end - HEADER_BYTES + (fingerprinted ? FINGERPRINT_BYTES : 0)));
    if (fingerprinted) {
      response.putChar(FINGERPRINT).putChar((char) 4).putInt(fingerprint(response, end));
    }
    byte[] bytes = new byte[response.position()];
    response.get(0, bytes);
    return bytes;
  }

  private static int fingerprint(ByteBuffer message, int end) {
    var crc = new CRC32();
    crc.update(message.slice(0, end));
    return (int) crc.getValue() ^ FINGERPRINT_MASK;
  }

  private static int padded(int size) {
    return (size + 3) & ~3;
  }
}
