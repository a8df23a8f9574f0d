/** The one file that makes a process a proxy of a realm. */
@NullMarked
package dev.proxychain.client.internal.bundle;

import org.jspecify.annotations.NullMarked;
