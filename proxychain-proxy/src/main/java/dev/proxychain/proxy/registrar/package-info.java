/** Which phones are registered and over which flows. It knows no SIP stack. */
@NullMarked
package dev.proxychain.proxy.registrar;

import org.jspecify.annotations.NullMarked;
