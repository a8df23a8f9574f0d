/**
 * Where next hops are: the operator's peers with their addresses and health, and registered phones.
 */
@NullMarked
package dev.proxychain.proxy.locate;

import org.jspecify.annotations.NullMarked;
