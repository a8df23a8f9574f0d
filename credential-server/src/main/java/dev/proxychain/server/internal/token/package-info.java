/** The bearer tokens of the HTTP API. */
@NullMarked
package dev.proxychain.server.internal.token;

import org.jspecify.annotations.NullMarked;
