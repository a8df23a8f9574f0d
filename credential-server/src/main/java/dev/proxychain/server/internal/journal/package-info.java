/** The file that holds every acknowledged row of the embedded database, apart from H2's own. */
@NullMarked
package dev.proxychain.server.internal.journal;

import org.jspecify.annotations.NullMarked;
