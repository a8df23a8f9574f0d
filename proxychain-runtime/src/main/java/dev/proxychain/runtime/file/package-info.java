/** Files that only their owner can read. */
@NullMarked
package dev.proxychain.runtime.file;

import org.jspecify.annotations.NullMarked;
