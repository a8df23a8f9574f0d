/** The admin listener: TLS, tokens, limits, routing, JSON and problem details, on Jetty. */
@NullMarked
package dev.proxychain.server.internal.http;

import org.jspecify.annotations.NullMarked;
