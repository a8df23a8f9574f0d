/** The user agent side of each scheme. */
@NullMarked
package dev.proxychain.internal.agent;

import org.jspecify.annotations.NullMarked;
