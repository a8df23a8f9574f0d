/** SIP messages, read and edited in place. */
@NullMarked
package dev.proxychain.proxy.message;

import org.jspecify.annotations.NullMarked;
