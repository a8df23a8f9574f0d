/** The PASSporT token (RFC 8225) and its claims. */
@NullMarked
package dev.proxychain.identity.internal.passport;

import org.jspecify.annotations.NullMarked;
