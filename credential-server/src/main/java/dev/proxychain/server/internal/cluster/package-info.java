/** What the servers that share a database know of each other, and say to each other. */
@NullMarked
package dev.proxychain.server.internal.cluster;

import org.jspecify.annotations.NullMarked;
