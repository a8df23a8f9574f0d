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
  private static final String KIND = FAMILY + "2-";
  private static final String FIRST_KIND = FAMILY + "1-";
  private static final int NO_ACCOUNT = 0;
  private static final int CHALLENGED = 1;
  private static final int ASYMMETRIC = 2;
  private static final int CHAINED = 4;
  private static final int HAS_CALLER = 8;
  private static final int HAS_CALLEE = 16;
  private static final int HAS_EPOCH = 32;
  private static final int ONE_LISTENER = 64;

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
   * @param callersEpoch that of the caller as an {@link Owner} when the dialog began, {@linkplain
   *     #mask masked}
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

  /** Hides an epoch, which would show that two calls are from one account; or uncovers it again. */
  public int mask(int epoch, String account, String callId) {
    return epoch == Owner.UNKNOWN_EPOCH
        ? epoch
        : epoch ^ (int) (signer.mark("account", account, callId) >>> Integer.SIZE);
  }

  /** It leaves out what it can, since it stands in every request of the dialog. */
  public String issue(Hops hops, SipRequest request) throws MalformedException {
    Hop caller = hops.fromCaller() ? hops.from() : hops.to();
    Hop callee = hops.fromCaller() ? hops.to() : hops.from();
    boolean oneListener = caller.flow().listener().equals(callee.flow().listener());
    int flags =
        (caller.challenged() ? CHALLENGED : 0)
            | (caller.asymmetric() ? ASYMMETRIC : 0)
            | (caller.chained() ? CHAINED : 0)
            | (caller.hasAccount() ? HAS_CALLER : 0)
            | (callee.hasAccount() ? HAS_CALLEE : 0)
            | (hops.callersEpoch() != Owner.UNKNOWN_EPOCH ? HAS_EPOCH : 0)
            | (oneListener ? ONE_LISTENER : 0);
    ByteBuffer content =
        ByteBuffer.allocate(1 + 2 * Flow.MAX_BYTES + 3 * Integer.BYTES).put((byte) flags);
    caller.flow().writeTo(content);
    if (oneListener) {
      callee.flow().writeRemoteTo(content);
    } else {
      callee.flow().writeTo(content);
    }
    for (int optional :
        new int[] {caller.accountMark(), callee.accountMark(), hops.callersEpoch()}) {
      if (optional != 0) {
        content.putInt(optional);
      }
    }
    return signer.sign(KIND, content, request.callId(), callerTag(request, hops.fromCaller()));
  }

  /** Returns the dialog, or null unless the token is for this request, in this direction. */
  public @Nullable Hops open(String token, SipRequest request, boolean fromCaller)
      throws MalformedException {
    boolean current = token.startsWith(KIND);
    ByteBuffer content =
        signer.verify(
            current ? KIND : FIRST_KIND, token, request.callId(), callerTag(request, fromCaller));
    Hops hops = content == null ? null : current ? read(content) : readFirstKind(content);
    return hops == null || fromCaller
        ? hops
        : new Hops(hops.to(), hops.from(), false, hops.callersEpoch());
  }

  private static String callerTag(SipRequest request, boolean fromCaller)
      throws MalformedException {
    return Syntax.lowerCase(fromCaller ? request.fromTag() : request.toTag());
  }

  private @Nullable Hops read(ByteBuffer in) {
    int flags = in.get();
    Flow caller = Flow.readFrom(in, listeners);
    if (caller == null) {
      return null;
    }
    Flow callee =
        (flags & ONE_LISTENER) != 0
            ? Flow.readRemoteFrom(in, caller.listener())
            : Flow.readFrom(in, listeners);
    return callee == null
        ? null
        : new Hops(
            hop(caller, flags, (flags & HAS_CALLER) != 0 ? in.getInt() : NO_ACCOUNT),
            hop(callee, 0, (flags & HAS_CALLEE) != 0 ? in.getInt() : NO_ACCOUNT),
            true,
            (flags & HAS_EPOCH) != 0 ? in.getInt() : Owner.UNKNOWN_EPOCH);
  }

  private @Nullable Hops readFirstKind(ByteBuffer in) {
    Hop caller = readHopOfFirstKind(in);
    Hop callee = caller == null ? null : readHopOfFirstKind(in);
    return caller == null || callee == null
        ? null
        : new Hops(caller, callee, true, Owner.UNKNOWN_EPOCH);
  }

  private @Nullable Hop readHopOfFirstKind(ByteBuffer in) {
    Flow flow = Flow.readFrom(in, listeners);
    return flow == null ? null : hop(flow, in.get(), in.getInt());
  }

  private static Hop hop(Flow flow, int flags, int accountMark) {
    return new Hop(
        flow,
        (flags & CHALLENGED) != 0,
        (flags & ASYMMETRIC) != 0,
        (flags & CHAINED) != 0,
        accountMark);
  }
}
