package dev.proxychain.identity.internal.fetch;

import java.time.Duration;

/**
 * What a server has answered.
 *
 * @param maxAge how long Cache-Control lets it be kept, or zero
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Download(byte[] content, Duration maxAge) {}
