package dev.proxychain.proxy.routing;

import dev.proxychain.proxy.transport.Listeners;

/** Everything that a proxy signs, so that it can remember without storing. */
record Tokens(DialogTokens dialogs, PathTokens paths, Branches branches) {
  static Tokens under(byte[] key, Listeners listeners) {
    var seal = new TokenSigner(key);
    return new Tokens(
        new DialogTokens(seal, listeners),
        new PathTokens(seal, listeners),
        new Branches(seal, listeners));
  }
}
