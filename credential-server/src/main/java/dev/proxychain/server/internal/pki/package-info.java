/** The deployment's own certificate authority. */
@NullMarked
package dev.proxychain.server.internal.pki;

import org.jspecify.annotations.NullMarked;
