package dev.proxychain.proxy.token;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.proxy.locate.Member;
import dev.proxychain.proxy.transport.Endpoint;
import java.nio.ByteBuffer;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/**
 * The Route by which one proxy of a cluster asks another for a device that is registered there. It
 * is no secret, and counts only with a {@link HopProof}.
 *
 * @param address the address of record
 * @param device tells its bindings apart
 */
public record DeviceRoute(String address, long device) {
  private static final String FAMILY = "pcb";
  private static final String KIND = FAMILY + "1-";

  /** Returns whether the text has the form of such a token, in any version. */
  public static boolean isToken(String text) {
    return TokenSigner.isOfFamily(text, FAMILY);
  }

  /** Returns the value for Route. */
  public String through(Member holder) {
    byte[] text = address.getBytes(UTF_8);
    byte[] bytes = ByteBuffer.allocate(Long.BYTES + text.length).putLong(device).put(text).array();
    String token = KIND + Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    Endpoint at = holder.peer().endpoint();
    return "<sip:" + token + "@" + at.host() + ":" + at.port() + ";lr>";
  }

  /** Returns null if the token cannot be read. */
  public static @Nullable DeviceRoute parse(String token) {
    ByteBuffer in = TokenSigner.decode(KIND, token);
    if (in == null || in.remaining() < Long.BYTES) {
      return null;
    }
    long device = in.getLong();
    return new DeviceRoute(UTF_8.decode(in).toString(), device);
  }
}
