/** The server side of each scheme. */
@NullMarked
package dev.proxychain.internal.verify;

import org.jspecify.annotations.NullMarked;
