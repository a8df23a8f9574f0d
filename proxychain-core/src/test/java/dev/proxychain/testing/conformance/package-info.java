/** Wire-level cases that every server-side adapter must pass, and the raw UDP peers they use. */
@NullMarked
package dev.proxychain.testing.conformance;

import org.jspecify.annotations.NullMarked;
