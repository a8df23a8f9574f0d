/**
 * What a proxy lets through, to where, and how it rewrites it. Every engine asks {@link
 * dev.proxychain.proxy.routing.Router}, and none decides for itself.
 */
@NullMarked
package dev.proxychain.proxy.routing;

import org.jspecify.annotations.NullMarked;
