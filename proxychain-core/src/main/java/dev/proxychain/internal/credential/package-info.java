/** How credentials are issued, asked for and held. */
@NullMarked
package dev.proxychain.internal.credential;

import org.jspecify.annotations.NullMarked;
