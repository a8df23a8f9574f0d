/** Serves the support console, which is static files that call the admin API. */
@NullMarked
package dev.proxychain.server.internal.console;

import org.jspecify.annotations.NullMarked;
