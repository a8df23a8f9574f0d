/** Sockets, and the threads that read them and handle their messages. */
@NullMarked
package dev.proxychain.proxy.transport;

import org.jspecify.annotations.NullMarked;
