/** A server's folder: its settings and keys, and the stores that they open. */
@NullMarked
package dev.proxychain.server.internal.home;

import org.jspecify.annotations.NullMarked;
