/** Why the proxy refuses a request or a connection. */
@NullMarked
package dev.proxychain.proxy.reason;

import org.jspecify.annotations.NullMarked;
