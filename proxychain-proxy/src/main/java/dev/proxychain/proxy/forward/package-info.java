/** Sends admitted requests on, with or without transactions, and answers the others. */
@NullMarked
package dev.proxychain.proxy.forward;

import org.jspecify.annotations.NullMarked;
