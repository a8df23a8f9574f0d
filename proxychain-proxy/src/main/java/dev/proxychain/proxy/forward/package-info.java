/** The way of a message through a proxy, whichever engine reads and writes it. */
@NullMarked
package dev.proxychain.proxy.forward;

import org.jspecify.annotations.NullMarked;
