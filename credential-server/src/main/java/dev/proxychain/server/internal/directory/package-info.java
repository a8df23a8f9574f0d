/** Reads realms, numbers and trunks from the database as entries of a proxy's directory. */
@NullMarked
package dev.proxychain.server.internal.directory;

import org.jspecify.annotations.NullMarked;
