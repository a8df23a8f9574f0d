/** Signs and verifies caller identity on the way through the proxy. */
@NullMarked
package dev.proxychain.proxy.identity;

import org.jspecify.annotations.NullMarked;
