/** Typed Proxychain headers, and parsers that lose nothing which authentication needs. */
@NullMarked
package dev.proxychain.jainsip.header;

import org.jspecify.annotations.NullMarked;
