/**
 * What the proxy signs and later reads back: its branches, and the tokens in Record-Route and Path.
 */
@NullMarked
package dev.proxychain.proxy.token;

import org.jspecify.annotations.NullMarked;
