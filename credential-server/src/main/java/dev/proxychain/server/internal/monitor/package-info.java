/** The HTTP endpoint for metrics, health and readiness. */
@NullMarked
package dev.proxychain.server.internal.monitor;

import org.jspecify.annotations.NullMarked;
