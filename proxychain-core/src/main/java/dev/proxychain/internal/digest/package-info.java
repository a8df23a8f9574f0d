/** Digest (RFC 3261, 7616, 8760), plain and leased. */
@NullMarked
package dev.proxychain.internal.digest;

import org.jspecify.annotations.NullMarked;
