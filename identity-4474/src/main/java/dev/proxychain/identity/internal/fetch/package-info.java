/** HTTP GET for URLs that strangers choose. */
@NullMarked
package dev.proxychain.identity.internal.fetch;

import org.jspecify.annotations.NullMarked;
