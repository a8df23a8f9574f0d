/** The telephone numbers that accounts own. */
@NullMarked
package dev.proxychain.server.internal.number;

import org.jspecify.annotations.NullMarked;
