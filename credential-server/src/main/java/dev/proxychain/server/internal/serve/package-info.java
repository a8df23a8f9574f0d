/** The listener for proxies: queries, preloads, leases and revocations. */
@NullMarked
package dev.proxychain.server.internal.serve;

import org.jspecify.annotations.NullMarked;
