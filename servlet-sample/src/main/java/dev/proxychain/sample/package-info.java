/** A SIP servlet application to copy. */
@NullMarked
package dev.proxychain.sample;

import org.jspecify.annotations.NullMarked;
