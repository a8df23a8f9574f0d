/**
 * Caller identity by RFC 4474 and STIR/SHAKEN. Start at {@link
 * dev.proxychain.identity.IdentitySigner} and {@link dev.proxychain.identity.IdentityVerifier}.
 */
@NullMarked
package dev.proxychain.identity;

import org.jspecify.annotations.NullMarked;
