/** Caller identity for JAIN-SIP. This package needs the optional module identity-4474. */
@NullMarked
package dev.proxychain.jainsip.identity;

import org.jspecify.annotations.NullMarked;
