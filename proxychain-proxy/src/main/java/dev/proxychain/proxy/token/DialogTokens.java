package dev.proxychain.proxy.token;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.Syntax;
import dev.proxychain.proxy.locate.Owner;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Listeners;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The token in Record-Route: a dialog's two hops, valid for its Call-ID and its caller's tag. */
public final class DialogTokens {
  private static final String FAMILY = "pcd";
  private static final String KIND = FAMILY + "1-";
  private static final int NO_ACCOUNT = 0;
  private static final int CHALLENGED = 1;
  private static final int ASYMMETRIC = 2;
  private static final int CHAINED = 4;

  /**
   * One end of a dialog.
   *
   * @param challenged whether its requests are authenticated
   * @param asymmetric whether it sends from other UDP ports than the one at which it listens
   * @param chained whether the dialog had passed us before, and nobody since recorded a route
   * @param accountMark tells which account may take this end over from another address
   */
  public record Hop(
      Flow flow, boolean challenged, boolean asymmetric, boolean chained, int accountMark) {
    public boolean hasAccount() {
      return accountMark != NO_ACCOUNT;
    }
  }

  /**
   * A dialog's two ends, in the direction of one of its requests.
   *
   * @param callersEpoch that of the caller as an {@link Owner}, when the dialog began
   */
  public record Hops(Hop from, Hop to, boolean fromCaller, int callersEpoch) {
    public Hops leadingTo(Hop other) {
      return new Hops(from, other, fromCaller, callersEpoch);
    }
  }

  private final TokenSigner signer;
  private final Listeners listeners;

  DialogTokens(TokenSigner signer, Listeners listeners) {
    this.signer = signer;
    this.listeners = listeners;
  }

  /** Returns whether the text has the form of such a token, in any version. */
  public static boolean isToken(String text) {
    return TokenSigner.isOfFamily(text, FAMILY);
  }

  /** Returns a mark that differs from call to call, so that it names no anonymous caller. */
  public int accountMark(String account, String callId) {
    return account.isEmpty() ? NO_ACCOUNT : (int) signer.mark("account", account, callId) | 1;
  }

  public String issue(Hops hops, SipRequest request) throws MalformedException {
    ByteBuffer content =
        ByteBuffer.allocate(2 * (Flow.MAX_BYTES + 1 + Integer.BYTES) + Integer.BYTES);
    write(hops.fromCaller() ? hops.from() : hops.to(), content);
    write(hops.fromCaller() ? hops.to() : hops.from(), content);
    if (hops.callersEpoch() != Owner.UNKNOWN_EPOCH) {
      content.putInt(hops.callersEpoch());
    }
    return signer.sign(KIND, content, request.callId(), callerTag(request, hops.fromCaller()));
  }

  /** Returns the dialog, or null unless the token is for this request, in this direction. */
  public @Nullable Hops open(String token, SipRequest request, boolean fromCaller)
      throws MalformedException {
    ByteBuffer content =
        signer.verify(KIND, token, request.callId(), callerTag(request, fromCaller));
    if (content == null) {
      return null;
    }
    Hop caller = read(content);
    Hop callee = read(content);
    if (caller == null || callee == null) {
      return null;
    }
    int epoch = content.hasRemaining() ? content.getInt() : Owner.UNKNOWN_EPOCH;
    return fromCaller
        ? new Hops(caller, callee, true, epoch)
        : new Hops(callee, caller, false, epoch);
  }

  private static String callerTag(SipRequest request, boolean fromCaller)
      throws MalformedException {
    return Syntax.lowerCase(fromCaller ? request.fromTag() : request.toTag());
  }

  private static void write(Hop hop, ByteBuffer out) {
    hop.flow().writeTo(out);
    int flags =
        (hop.challenged() ? CHALLENGED : 0)
            | (hop.asymmetric() ? ASYMMETRIC : 0)
            | (hop.chained() ? CHAINED : 0);
    out.put((byte) flags).putInt(hop.accountMark());
  }

  private @Nullable Hop read(ByteBuffer in) {
    Flow flow = Flow.readFrom(in, listeners);
    int flags = in.get();
    int accountMark = in.getInt();
    return flow == null
        ? null
        : new Hop(
            flow,
            (flags & CHALLENGED) != 0,
            (flags & ASYMMETRIC) != 0,
            (flags & CHAINED) != 0,
            accountMark);
  }
}
