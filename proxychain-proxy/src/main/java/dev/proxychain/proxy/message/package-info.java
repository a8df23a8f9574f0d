/** SIP messages that are read in place, and written as they came except where they were edited. */
@NullMarked
package dev.proxychain.proxy.message;

import org.jspecify.annotations.NullMarked;
