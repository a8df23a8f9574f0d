/** Proxychain version 1, the protocol of Dacosta and Traynor (USENIX ATC 2010). */
@NullMarked
package dev.proxychain.internal.chain1;

import org.jspecify.annotations.NullMarked;
