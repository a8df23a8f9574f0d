/** The calls in progress, and the limits on them. */
@NullMarked
package dev.proxychain.proxy.call;

import org.jspecify.annotations.NullMarked;
