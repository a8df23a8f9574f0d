/** The way of a message through a proxy, whichever engine reads and writes it. */
@NullMarked
package dev.proxychain.netty.internal.engine;

import org.jspecify.annotations.NullMarked;
