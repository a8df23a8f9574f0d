package dev.proxychain.identity;

/**
 * What an {@link IdentityVerifier} found: a {@link VerifiedIdentity} or an {@link IdentityFailure}.
 * A verdict rejects nothing by itself; an {@link IdentityPolicy} says what to do about it. A
 * request with no signature gives a failure too, so a failure does not prove a forgery.
 */
public sealed interface IdentityVerdict permits VerifiedIdentity, IdentityFailure {}
