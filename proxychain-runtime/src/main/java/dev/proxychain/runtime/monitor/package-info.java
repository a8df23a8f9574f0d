/** The HTTP endpoint for metrics, health and readiness. */
@NullMarked
package dev.proxychain.runtime.monitor;

import org.jspecify.annotations.NullMarked;
