/** The resources of the HTTP API, over the admin service. */
@NullMarked
package dev.proxychain.server.internal.api;

import org.jspecify.annotations.NullMarked;
