/** Backup credentials: their file, and the revocations that overrule it. */
@NullMarked
package dev.proxychain.client.internal.backup;

import org.jspecify.annotations.NullMarked;
