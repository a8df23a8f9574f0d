/** Imports accounts from a Kamailio or OpenSIPS subscriber table, or from a file. */
@NullMarked
package dev.proxychain.server.internal.migration;

import org.jspecify.annotations.NullMarked;
