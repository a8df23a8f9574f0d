package dev.proxychain.proxy.routing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.proxy.locate.Target;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Listeners;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The token in Path (RFC 3327): the flow that a phone registered over, and its account. */
final class PathTokens {
  static final String FAMILY = "pcp";
  private static final String KIND = FAMILY + "1-";

  private final TokenSigner seal;
  private final Listeners listeners;

  PathTokens(TokenSigner seal, Listeners listeners) {
    this.seal = seal;
    this.listeners = listeners;
  }

  String issue(Flow flow, String account) {
    byte[] name = account.getBytes(UTF_8);
    ByteBuffer content = ByteBuffer.allocate(Flow.MAX_BYTES + name.length);
    flow.writeTo(content);
    return seal.close(KIND, content.put(name));
  }

  /** Returns the phone that the request's top Route leads to, or null if the token is not ours. */
  @Nullable Target open(RouteSet routes) {
    ByteBuffer content = seal.open(KIND, routes.token());
    Flow flow = content == null ? null : Flow.readFrom(content, listeners);
    return content == null || flow == null
        ? null
        : new Target(
            flow, routes.requestUri(), routes.next().values(), UTF_8.decode(content).toString());
  }
}
