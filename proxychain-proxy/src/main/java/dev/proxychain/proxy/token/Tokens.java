package dev.proxychain.proxy.token;

import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.proxy.transport.Listeners;

/** Everything that a proxy signs, so that it can remember without storing. */
public record Tokens(DialogTokens dialogs, PathTokens paths, Branches branches) {
  /** Returns tokens that stay valid as long as the key and the listeners stay the same. */
  public static Tokens under(byte[] key, Listeners listeners) {
    var signer = new TokenSigner(key);
    return new Tokens(
        new DialogTokens(signer, listeners),
        new PathTokens(signer, listeners),
        new Branches(signer, listeners));
  }

  /** Returns the dialog, Path or device token in a URI of Route, which is empty if it has none. */
  public static String in(SipUri route) {
    String user = route.user();
    return route.isSip()
            && (DialogTokens.isToken(user) || PathTokens.isToken(user) || DeviceRoute.isToken(user))
        ? user
        : "";
  }
}
