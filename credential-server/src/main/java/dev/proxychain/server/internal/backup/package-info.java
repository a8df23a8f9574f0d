/** Backup credentials: what a proxy uses while no server answers. */
@NullMarked
package dev.proxychain.server.internal.backup;

import org.jspecify.annotations.NullMarked;
