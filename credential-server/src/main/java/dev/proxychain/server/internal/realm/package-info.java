/** The realms, and the hosts that count as each. */
@NullMarked
package dev.proxychain.server.internal.realm;

import org.jspecify.annotations.NullMarked;
