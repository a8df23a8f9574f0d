package dev.proxychain.proxy.token;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Listeners;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The token in Path (RFC 3327): the flow that a phone registered over, and its account. */
public final class PathTokens {
  private static final String FAMILY = "pcp";
  private static final String KIND = FAMILY + "1-";

  /** What a token says. */
  public record Phone(Flow flow, String account) {}

  private final TokenSigner signer;
  private final Listeners listeners;

  PathTokens(TokenSigner signer, Listeners listeners) {
    this.signer = signer;
    this.listeners = listeners;
  }

  /** Returns whether the text has the form of such a token, in any version. */
  public static boolean isToken(String text) {
    return TokenSigner.isOfFamily(text, FAMILY);
  }

  public String issue(Flow flow, String account) {
    byte[] name = account.getBytes(UTF_8);
    ByteBuffer content = ByteBuffer.allocate(Flow.MAX_BYTES + name.length);
    flow.writeTo(content);
    return signer.sign(KIND, content.put(name));
  }

  /** Returns the phone that the token leads to, or null if the token is not ours. */
  public @Nullable Phone open(String token) {
    ByteBuffer content = signer.verify(KIND, token);
    Flow flow = content == null ? null : Flow.readFrom(content, listeners);
    return content == null || flow == null
        ? null
        : new Phone(flow, UTF_8.decode(content).toString());
  }
}
