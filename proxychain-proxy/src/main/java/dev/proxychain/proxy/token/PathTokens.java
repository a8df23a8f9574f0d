package dev.proxychain.proxy.token;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.proxy.locate.Owner;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Listeners;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The token in Path (RFC 3327): the flow that a phone registered over, and its owner. */
public final class PathTokens {
  private static final String FAMILY = "pcp";
  private static final String KIND = FAMILY + "2-";
  private static final String KIND_WITHOUT_EPOCH = FAMILY + "1-";

  /** What a token says. */
  public record Phone(Flow flow, Owner owner) {}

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

  public String issue(Flow flow, Owner owner) {
    byte[] name = owner.account().getBytes(UTF_8);
    ByteBuffer content = ByteBuffer.allocate(Flow.MAX_BYTES + Integer.BYTES + name.length);
    flow.writeTo(content);
    return signer.sign(KIND, content.putInt(owner.epoch()).put(name));
  }

  /** Returns the phone that the token leads to, or null if the token is not ours. */
  public @Nullable Phone open(String token) {
    boolean hasEpoch = token.startsWith(KIND);
    ByteBuffer content = signer.verify(hasEpoch ? KIND : KIND_WITHOUT_EPOCH, token);
    Flow flow = content == null ? null : Flow.readFrom(content, listeners);
    if (content == null || flow == null) {
      return null;
    }
    int epoch = hasEpoch ? content.getInt() : Owner.UNKNOWN_EPOCH;
    return new Phone(flow, new Owner(UTF_8.decode(content).toString(), epoch));
  }
}
