package dev.proxychain.identity;

/** What a verifier found. An {@link IdentityPolicy} says what to do about it. */
public sealed interface IdentityVerdict permits VerifiedIdentity, IdentityFailure {}
