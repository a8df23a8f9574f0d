/** The command line of {@code proxychain-proxy.jar}. */
@NullMarked
package dev.proxychain.examples;

import org.jspecify.annotations.NullMarked;
