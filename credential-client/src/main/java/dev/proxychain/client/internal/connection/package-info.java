/** The one connection to whichever credential server answers. */
@NullMarked
package dev.proxychain.client.internal.connection;

import org.jspecify.annotations.NullMarked;
