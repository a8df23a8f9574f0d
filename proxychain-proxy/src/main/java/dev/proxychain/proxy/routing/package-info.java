/**
 * Whether a request may pass, and where to: validation, authentication and the choice of targets.
 */
@NullMarked
package dev.proxychain.proxy.routing;

import org.jspecify.annotations.NullMarked;
