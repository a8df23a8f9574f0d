/** Signatures through the JCA, and which keys are strong enough. */
@NullMarked
package dev.proxychain.identity.internal.signature;

import org.jspecify.annotations.NullMarked;
