/** The realms, numbers and trunks of a deployment, of which every proxy holds a copy. */
@NullMarked
package dev.proxychain.internal.directory;

import org.jspecify.annotations.NullMarked;
