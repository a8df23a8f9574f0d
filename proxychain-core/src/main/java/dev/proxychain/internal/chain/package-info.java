/** Proxychain version 2: derivations, messages and chain state. */
@NullMarked
package dev.proxychain.internal.chain;

import org.jspecify.annotations.NullMarked;
