package dev.proxychain.identity.internal.assertion;

import dev.proxychain.Header;
import java.util.List;
import java.util.function.Function;

/**
 * Identity headers that lack only their signature.
 *
 * @param input the bytes to sign
 * @param headersFor makes the headers from the signature
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and a copy would cost every call.
public record Draft(byte[] input, Function<byte[], List<Header>> headersFor) {}
