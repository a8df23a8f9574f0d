/** The proxies that may connect, and their leases. */
@NullMarked
package dev.proxychain.server.internal.proxy;

import org.jspecify.annotations.NullMarked;
