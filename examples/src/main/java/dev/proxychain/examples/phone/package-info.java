/** A user agent with signalling and no media, and its commands. */
@NullMarked
package dev.proxychain.examples.phone;

import org.jspecify.annotations.NullMarked;
