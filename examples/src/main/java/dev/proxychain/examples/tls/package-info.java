/** The TLS options that the commands share. */
@NullMarked
package dev.proxychain.examples.tls;

import org.jspecify.annotations.NullMarked;
