/**
 * What a proxy lets through, to where, and how it rewrites it. Every engine asks {@link
 * dev.proxychain.internal.relay.RelayPolicy}, and none decides for itself.
 */
@NullMarked
package dev.proxychain.internal.relay;

import org.jspecify.annotations.NullMarked;
