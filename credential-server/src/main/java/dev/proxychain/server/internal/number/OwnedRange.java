package dev.proxychain.server.internal.number;

import dev.proxychain.internal.directory.NumberRange;

/** A row of the numbers table. */
public record OwnedRange(NumberRange range, String accountId) {}
