package dev.proxychain.identity;

/**
 * What a signer did: forward the request with the {@link IdentityHeaders}, forward it {@link
 * Unsigned}, or answer it with the {@link IdentityFailure}.
 */
public sealed interface SigningResult
    permits IdentityHeaders, SigningResult.Unsigned, IdentityFailure {

  /**
   * The signer cannot vouch for this request, which goes on as it is.
   *
   * @param why for the log; it holds no text from the network
   */
  record Unsigned(String why) implements SigningResult {}
}
