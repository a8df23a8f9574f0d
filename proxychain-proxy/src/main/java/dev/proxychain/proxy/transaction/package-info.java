/** The transaction state machines of RFC 3261 section 17, and their timers. */
@NullMarked
package dev.proxychain.proxy.transaction;

import org.jspecify.annotations.NullMarked;
