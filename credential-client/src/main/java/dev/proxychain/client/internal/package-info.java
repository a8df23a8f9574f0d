/** Puts the client's parts together. Nothing in or below this package is API. */
@NullMarked
package dev.proxychain.client.internal;

import org.jspecify.annotations.NullMarked;
