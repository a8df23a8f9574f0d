/** Files that hold secrets and must survive a crash. */
@NullMarked
package dev.proxychain.client.internal.file;

import org.jspecify.annotations.NullMarked;
