/** The Netty engine: a stateless edge that has no SIP stack. */
@NullMarked
package dev.proxychain.netty.internal.edge;

import org.jspecify.annotations.NullMarked;
