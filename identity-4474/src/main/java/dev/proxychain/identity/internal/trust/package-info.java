/** Certificates: whom they speak for, and whether to believe them. */
@NullMarked
package dev.proxychain.identity.internal.trust;

import org.jspecify.annotations.NullMarked;
