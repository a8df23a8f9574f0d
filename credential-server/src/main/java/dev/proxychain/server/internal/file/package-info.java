/** Files that only their owner can read. */
@NullMarked
package dev.proxychain.server.internal.file;

import org.jspecify.annotations.NullMarked;
