/** Bounded tables for state that the network drives. */
@NullMarked
package dev.proxychain.internal.table;

import org.jspecify.annotations.NullMarked;
