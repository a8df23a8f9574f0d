/** What TLS handshakes and records cost, with the JDK's provider and no sockets. */
@NullMarked
package dev.proxychain.benchmarks.tls;

import org.jspecify.annotations.NullMarked;
