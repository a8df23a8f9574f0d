/** Caller identity in the proxy and on the command line. */
@NullMarked
package dev.proxychain.examples.identity;

import org.jspecify.annotations.NullMarked;
